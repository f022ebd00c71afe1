// The table reader of `cas train --table`.
#include "support/support.h"

#include "tool/columns.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "a,b,out\n"

static tool_sheet sheet;
static tool_problem problem;

static bool parse(const char *text) {
    sheet_free(&sheet);
    return sheet_parse("t.csv", text, strlen(text), &sheet, &problem);
}

static void assert_usual_values(void) {
    const float expected[] = {0.5f, -1.0f, 0.25f, 1.0f, 20.0f, 0.125f};
    assert_int_equal(sheet.row_count, 2);
    assert_int_equal(sheet.column_count, 3);
    assert_memory_equal(sheet.values, expected, sizeof expected);
}

static void assert_every_form_is_read(void) {
    static const char *const forms[] = {
        "a,b,out\n0.5,-1,0.25\n1,20,0.125\n",
        "0.5,-1,0.25\n1,20,0.125",
        "\xef\xbb\xbf\x41,B,OUT\r\n0.5,-1,0.25\r\n1,20,0.125\r\n",
        "a,b,out\r0.5,-1,0.25\r1,20,0.125\r",
        "a\tb\tout\n0.5\t-1\t0.25\n1\t20\t0.125\n",
        "a\tb\tout\n0,5\t-1\t0,25\n1\t20\t0,125\n",
        "sep=;\na;b;out\n0,5;-1;0,25\n1;20;0,125\n",
        "a;b;out\n0.5;-1;0.25\n1;20;0.125\n",
        "\"a\",\"b, or \"\"c\"\"\",\"out\"\n\"0,5\",\"-1\",\"0,25\"\n\"1\",\"20\",\"0,125\"\n",
        "\"a\n(m)\",b,out\n0.5,-1,0.25\n1,20,0.125\n",
        " a , b , out \n 0.5 ,\t-1 , \" 0.25\" \n1,\xc2\xa0 20,0.125\n",
        "a    b  out\n0.5  -1\t0.25\n  1  20  0.125 \n",
        "| a | b | out |\n| 0.5 | -1 | 0.25 |\n| 1 | 20 | 0.125 |\n",
        "\n\na,b,out,\n\n0.5,-1,0.25,\n  \n,,,\n1,20,0.125,\n,,,\n\n",
        "Table 1\nExported,2024-01-31\nRows,2\n\na,b,out\n0.5,-1,0.25\n1,20,0.125\n",
        "Rules for 2 tanks,,,\n,,,\n,a,b,out\n,0.5,-1,0.25\n,1,20,0.125\n",
        "# 1,2,3\na,b,out\n.5,\xe2\x88\x92\x31,+2.5E-1\n# Halfway\n1.,2e1,125e-3\n",
        "a,b,out,Notes\n0.5,-1,0.25,\"slow, caf\xe9\"\n1,20,0.125\n",
        "a,b,out,Notes\n\"0,5\",-1,\"0,25\",\"slow\" now\n1,20,\"0,125\",a 5\" pipe\n",
        "# a,b,out\n5.0e-01,-1.0e+00,2.5e-01\n1.0e+00,2.0e+01,1.25e-01\n",
        "# Run 7\n# a, b, out\n0.5 -1 0.25\n1 20 0.125\n",
    };
    for (int32_t i = 0; i < COUNT_OF(forms); i++) {
        if (!parse(forms[i])) {
            fail_msg("form %d: %s", i, problem.message);
        }
        assert_usual_values();
        assert_true(i == 1 ? !sheet.headings : csv_field_names_match(sheet.headings[2], csv_field_of("out")));
    }
}

TEST(tables_as_people_save_them_give_the_same_values) {
    assert_every_form_is_read();
}

TEST(a_locale_with_decimal_commas_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    assert_every_form_is_read();
    (void)setlocale(LC_ALL, "C");
}

TEST(utf16_is_read_in_both_byte_orders) {
    const char text[] = "a\tb\tout\r\n0,5\t-1\t0,25\r\n1\t20\t0,125\r\n";
    for (size_t big = 0; big < 2; big++) {
        uint8_t bytes[2 * sizeof text] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
        for (size_t i = 0; text[i]; i++) {
            bytes[2 + 2 * i + big] = (uint8_t)text[i];
        }
        sheet_free(&sheet);
        assert_true(sheet_parse("t.csv", bytes, sizeof bytes, &sheet, &problem));
        assert_usual_values();
    }
}

TEST(a_zero_byte_or_a_damaged_character_is_named_by_its_line) {
    sheet_free(&sheet);
    assert_false(sheet_parse("t.csv", "1,2\r\n3\0,4", 9, &sheet, &problem));
    assert_string_equal(problem.message, "t.csv: line 2: this is not text in UTF-8 or UTF-16");
    const uint8_t half_a_pair[] = {'1', 0, ',', 0, '2', 0, '\n', 0, '3', 0, ',', 0, 0, 0xdc, '4', 0};
    assert_false(sheet_parse("t.csv", half_a_pair, sizeof half_a_pair, &sheet, &problem));
    assert_non_null(strstr(problem.message, "t.csv: line 2"));
}

TEST(rows_remember_their_lines) {
    assert_true(parse("Title\n\n\"a\nb\",c\n1,2\n\n3,4\n"));
    assert_int_equal(sheet.lines[0], 5);
    assert_int_equal(sheet.lines[1], 7);
}

static void assert_problem(const char *part) {
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    if (!strstr(problem.message, part) || !strstr(problem.message, "t.csv: ")) {
        fail_msg("\"%s\" is not in \"%s\"", part, problem.message);
    }
}

TEST(what_is_wrong_or_ambiguous_is_named) {
    static const char *const cases[][2] = {
        {"", "no rows of numbers"},
        {HEADER, "no rows of numbers"},
        {HEADER "1,O.5,3\n1,2,3\n", "line 2, column 2 (b): \"O.5\" is not a plain number"},
        {"1,x,y\n1,2,3\n", "line 1, column 2: \"x\""},
        {HEADER "1,2,3\n#N/A,2,3\n", "line 3, column 1 (a): \"#N/A\""},
        {HEADER "1,2,nan\n", "\"nan\""},
        {HEADER "1,2,0x10\n", "\"0x10\""},
        {HEADER "1,2,1e\n", "\"1e\""},
        {HEADER "1,2,.\n", "\".\""},
        {HEADER "1,2,\"3\n4,5,6\n", "line 2, column 3"},
        {HEADER "1,2,1e99999999999999999999\n", "outside the limit"},
        {HEADER "1,,3\n", "line 2, column 2 (b): the cell is empty"},
        {HEADER "1,2\n4,5,6\n", "line 2, column 3 (out): the cell is empty"},
        {HEADER "1,2,3\n4,5,6,7\n", "line 3: there are more cells"},
        {HEADER "0,5,1,0,2,5\n", "decimal commas need semicolons"},
        {HEADER "n/a,n/a,n/a\n1,2,3\n", "lines 1 and 2 both look like the header"},
        {",a,b\n0,1,2\n", "line 1: column 1 has no name"},
        {"a;b\n0,5;1\n1.5;1\n", "line 3, column 1 (a): \"1.5\" has another decimal mark"},
        {"a;b\n1;1\n1,234;1\n", "line 3: \"1,234\" could be in thousands"},
        {"a;b\n1.234;1\n", "line 2: \"1.234\" could be in thousands"},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        if (parse(cases[i][0])) {
            fail_msg("case %d was accepted", i);
        }
        assert_problem(cases[i][1]);
    }
}

TEST(another_number_settles_what_a_comma_means) {
    assert_true(parse("a;b\n1,250;0,5\n"));
    assert_near(sheet.values[0], 1.25, 0);
}

static bool parse_repeated(const char *piece, int32_t count) {
    static char text[4 * (CAS_MAX_TABLE_ROWS + 1) + 1];
    size_t length = strlen(piece);
    for (size_t i = 0; i < (size_t)count; i++) {
        memcpy(text + i * length, piece, length + 1);
    }
    return parse(text);
}

TEST(the_limits_are_stated) {
    assert_true(parse_repeated("1,", MAX_COLUMNS));
    assert_false(parse_repeated("1,", MAX_COLUMNS + 1));
    assert_problem("more columns than the limit");
    assert_false(parse_repeated("1,2\n", CAS_MAX_TABLE_ROWS + 1));
    assert_problem("line 1000001: the table is past the limit");
}

// Each field of the table's one row holds the number of its column. `expected` is the inputs, '>' and the outputs.
static void assert_split(const char *text, column_request request, const char *expected) {
    static column_split split;
    assert_true(parse(text));
    if (!columns_split(&sheet, request, &split, &problem)) {
        assert_problem(expected);
        return;
    }
    char found[16] = {0};
    char *letter = found;
    for (int32_t i = 0; i < split.table.input_count; i++) {
        *letter++ = (char)('0' + (int)split.table.inputs[i]);
    }
    *letter++ = '>';
    for (int32_t i = 0; i < split.table.output_count; i++) {
        *letter++ = (char)('0' + (int)split.table.outputs[i]);
    }
    free(split.values);
    assert_string_equal(found, expected);
}

#define ROW "\n1,2,3,4,5\n"

TEST(outputs_are_found_by_name_or_else_by_place) {
    column_request usual = {.output_count = 3};
    assert_split(ROW, usual, "12>345");
    assert_split(ROW, (column_request){.output_count = 1}, "1234>5");
    assert_split("BRAKE,a,Turn Right,b,turn-left" ROW, usual, "24>531");
    assert_split("# a,b,brake,turn_left,turn_right" ROW, usual, "12>453");
    assert_split("#brake,a,b,turn_left,turn_right" ROW, usual, "23>451");
    assert_split("# brake, then turn_left" ROW, usual, "12>345");
    assert_split("a,b,Brake,Right,Left" ROW, usual, "12>543");
    assert_split("left,right,ccw,cw,brake" ROW, usual, "12>345");
    assert_split("a,b,c,d,e" ROW, (column_request){.inputs = "E, b", .outputs = "c,a"}, "52>31");
}

TEST(columns_that_cannot_be_told_apart_are_refused) {
    assert_split("brake,left,right,a,b" ROW, (column_request){.output_count = 3}, "give --outputs");
    assert_split(ROW, (column_request){.output_count = 5}, "leave no inputs");
    assert_split(ROW, (column_request){.outputs = "a"}, "no column is named \"a\"");
    assert_split("a,A,c,d,e" ROW, (column_request){.outputs = "a"}, "more than one column");
    assert_split("a,b,c,d,e" ROW, (column_request){.inputs = "e", .output_count = 1}, "both an input and an output");
    assert_split("a,b,c,d,e" ROW, (column_request){.outputs = "a,b,c,d,e"}, "0 inputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_as_people_save_them_give_the_same_values),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(a_zero_byte_or_a_damaged_character_is_named_by_its_line),
        cmocka_unit_test(rows_remember_their_lines),
        cmocka_unit_test(what_is_wrong_or_ambiguous_is_named),
        cmocka_unit_test(another_number_settles_what_a_comma_means),
        cmocka_unit_test(the_limits_are_stated),
        cmocka_unit_test(outputs_are_found_by_name_or_else_by_place),
        cmocka_unit_test(columns_that_cannot_be_told_apart_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
