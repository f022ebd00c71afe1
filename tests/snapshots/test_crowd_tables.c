#include "complete_table.h"
#include "roam/crowd/crowd_snapshot.h"

TEST(every_field_is_in_its_table) {
    assert_complete(cas_crowd_def_record, cas_crowd_def);
    assert_complete(cas_agent_record, agent);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_in_its_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
