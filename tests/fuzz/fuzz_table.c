// A CSV file is refused with a message, or gives a rectangle of finite numbers.
#include "support.h"
#include "tool/sheet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tool_sheet sheet;
    tool_problem problem;
    if (!sheet_parse("table.csv", data, size, &sheet, &problem)) {
        REQUIRE(problem.status == STATUS_BAD_INPUT && problem.message[0] != '\0');
        return 0;
    }
    REQUIRE(sheet.row_count > 0 && sheet.column_count > 0 && sheet.column_count <= MAX_COLUMNS);
    for (int32_t row = 0; row < sheet.row_count; row++) {
        REQUIRE(sheet.lines[row] > (row > 0 ? sheet.lines[row - 1] : 0));
        for (int32_t column = 0; column < sheet.column_count; column++) {
            REQUIRE(isfinite(sheet.values[row * sheet.column_count + column]));
        }
    }
    sheet_free(&sheet);
    return 0;
}
