#include "support/support.h"

#include "base/slots.h"

#include <string.h>

TEST(trigonometry_agrees_with_libm) {
    for (int32_t i = -4000; i <= 4000; i++) {
        float angle = (float)i * 0.00317f;
        vec2 direction = cas_direction_of(angle);
        assert_near(direction.x, cos((double)angle), 3e-7);
        assert_near(direction.y, sin((double)angle), 3e-7);
        assert_near(cas_angle_of(direction), atan2((double)direction.y, (double)direction.x), 2e-5);
    }
}

TEST(the_checksum_is_the_standard_crc32) {
    assert_int_equal(cas_crc32("123456789", 9), 0xcbf43926u);
}

TEST(a_slot_that_is_used_again_refuses_its_old_id) {
    cas_host host;
    assert_ok(cas_host_read(&host, NULL, NULL));
    slot_table table = {0};
    assert_ok(cas_slots_reserve(&table, &host, 2));
    int32_t first = cas_slots_take(&table);
    uint32_t generation = table.slots[first].generation;
    assert_true(slot_matches(&table, (uint32_t)first, generation));
    assert_false(slot_matches(&table, 0, 0));

    cas_slots_give_back(&table, first);
    assert_false(slot_matches(&table, (uint32_t)first, generation + 1));
    assert_int_equal(cas_slots_take(&table), first);
    assert_false(slot_matches(&table, (uint32_t)first, generation));
    cas_slots_destroy(&table, &host);
}

TEST(half_an_allocator_is_refused_by_name) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    host.release = NULL;
    cas_host own;
    cas_error error;
    assert_int_equal(cas_host_read(&own, &host, &error), CAS_ERROR_NULL);
    assert_string_equal(error.field, "release");
}

TEST(every_status_has_a_text_of_its_own) {
    for (int32_t status = CAS_OK; status <= CAS_ERROR_DIVERGED; status++) {
        for (int32_t other = -1; other < status; other++) {
            assert_string_not_equal(cas_status_text((cas_status)status), cas_status_text((cas_status)other));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_libm),
        cmocka_unit_test(the_checksum_is_the_standard_crc32),
        cmocka_unit_test(a_slot_that_is_used_again_refuses_its_old_id),
        cmocka_unit_test(half_an_allocator_is_refused_by_name),
        cmocka_unit_test(every_status_has_a_text_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
