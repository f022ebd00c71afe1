#include "complete_table.h"
#include "world/world_fields.h"

TEST(every_field_is_in_its_table) {
    assert_complete(cas_log_record, change_log);
    assert_complete(cas_change_record, world_change);
    assert_complete(cas_speeds_record, speed_watch);
    assert_complete(cas_collider_record, saved_collider);
    assert_complete(cas_mesh_record, saved_mesh);
    assert_complete(cas_link_record, cas_link_def);
    assert_complete(cas_area_record, cas_area_def);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_in_its_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
