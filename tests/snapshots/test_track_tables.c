#include "complete_table.h"
#include "lane/track_fields.h"

TEST(every_field_is_in_its_table) {
    assert_complete(cas_runner_record, runner);
    assert_complete(cas_zone_record, cas_zone_def);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_in_its_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
