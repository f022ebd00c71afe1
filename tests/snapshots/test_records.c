// How a record that was written by one table is read by another.
#include "base/record.h"
#include "support/support.h"

typedef struct older {
    float speed;
    uint8_t gear;
    int32_t laps;
    float timer;
    uint64_t owner;
} older;

typedef struct newer {
    uint64_t driver;
    float fuel;
    float speed;
    uint8_t gear;
    float timer;
} newer;

#define RECORD older
static const record_field older_fields[] = {KEEP(speed, FLOATS_IN(0, 9)), KEEP(gear, UP_TO(5)), KEEP(laps, ANY_BITS),
                                            WORK(timer, ANY_BITS), KEEP(owner, ANY_BITS)};
#undef RECORD
#define RECORD newer
static const record_field newer_fields[] = {
    KEEP_AS("owner", driver, ANY_BITS), KEEP(fuel, ANY_BITS), RETIRED("laps"),
    KEEP(speed, FLOATS_IN(0, 9)),       KEEP(gear, UP_TO(5)), WORK(timer, ANY_BITS)};
#undef RECORD

static const record_type older_type = RECORD_TYPE(older_fields);
static const record_type newer_type = RECORD_TYPE(newer_fields);

// The result lasts until the next call.
static byte_reader written(const record_type *type, const void *object, bool same_release) {
    static uint8_t bytes[256];
    byte_writer writer = {bytes, 0};
    record_layout layout;
    cas_layout_write(&layout, type, &writer);
    cas_record_write(&layout, object, &writer);
    return (byte_reader){.data = bytes, .end = writer.size, .same_release = same_release};
}

TEST(fields_may_be_added_removed_renamed_and_reordered) {
    byte_reader reader = written(&older_type, &(older){7, 3, 12, 0.5f, 1ull << 40}, false);
    record_layout layout;
    newer read = {.fuel = 50, .timer = -1};
    assert_ok(cas_layout_read(&layout, &newer_type, &reader));
    assert_true(cas_record_read(&layout, &read, &reader));
    assert_int_equal(read.driver, 1ull << 40);
    assert_near(read.speed, 7, 0);
    assert_int_equal(read.gear, 3);
    assert_near(read.fuel, 50, 0);
    assert_near(read.timer, -1, 0);
    assert_int_equal(reader_left(&reader), 0);
}

TEST(the_same_release_gets_its_working_state_and_no_padding_is_written) {
    byte_reader reader = written(&older_type, &(older){.timer = 0.5f}, true);
    record_layout layout;
    older read;
    assert_ok(cas_layout_read(&layout, &older_type, &reader));
    assert_int_equal(reader_left(&reader), 4 + 1 + 4 + 4 + 8);
    assert_true(cas_record_read(&layout, &read, &reader));
    assert_near(read.timer, 0.5, 0);
}

TEST(a_field_of_a_later_release_is_not_dropped_in_silence) {
    byte_reader reader = written(&newer_type, &(newer){.fuel = 1}, false);
    record_layout layout;
    assert_int_equal(cas_layout_read(&layout, &older_type, &reader), CAS_ERROR_VERSION);
}

TEST(a_value_out_of_range_is_refused) {
    const older wrong[] = {{.speed = 10}, {.speed = NAN}, {.gear = 6}};
    for (int32_t i = 0; i < COUNT_OF(wrong); i++) {
        byte_reader reader = written(&older_type, &wrong[i], true);
        record_layout layout;
        older read;
        assert_ok(cas_layout_read(&layout, &older_type, &reader));
        assert_false(cas_record_read(&layout, &read, &reader));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_may_be_added_removed_renamed_and_reordered),
        cmocka_unit_test(the_same_release_gets_its_working_state_and_no_padding_is_written),
        cmocka_unit_test(a_field_of_a_later_release_is_not_dropped_in_silence),
        cmocka_unit_test(a_value_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
