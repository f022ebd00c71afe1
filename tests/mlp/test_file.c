#include "networks.h"

#include "base/bytes.h"

#include <locale.h>

enum { FILE_ROOM = 4096 };

// A brain with one ray and one layer, as the manual lays it out. The checksum is that of zlib.
static const uint8_t small_file[] = {
    'C',  'A',  'S',  'B',  1, 0, 0,    0,    84, 0, 0,    0,    // Magic, version and size.
    1,    0,    0,    0,    0, 0, 0,    0,                       // Rays, and no flags.
    0,    0,    0,    0x40, 0, 0, 0x80, 0x3f, 0,  0, 0,    0x3f, // Range 2, turn gain 1 and brake gain 0.5.
    1,    0,    0,    0,    1, 0, 0,    0,    0,  0, 0x80, 0xbe, // One sensor and one layer. The angle is -0.25.
    1,    0,    0,    0,    3, 0, 0,    0,    1,  0, 0,    0,    // One input, three outputs and ReLU.
    0,    0,    0x80, 0xbf, 0, 0, 0x80, 0x3f, 0,  0, 0,    0xc0, // Weights -1, 1 and -2.
    0,    0,    0x80, 0x3f, 0, 0, 0,    0,    0,  0, 0,    0x40, // Biases 1, 0 and 2.
    0x4c, 0x92, 0x15, 0x19};

static uint8_t bytes[FILE_ROOM];

static size_t save(const cas_brain *brain) {
    size_t size = 0;
    assert_ok(cas_brain_save(brain, bytes, sizeof bytes, &size));
    return size;
}

// Returns the byte that the error blames.
static int32_t assert_refused(size_t size, cas_status status) {
    cas_brain *brain = NULL;
    cas_error error;
    assert_int_equal(cas_brain_load(NULL, bytes, size, &brain, &error), status);
    assert_null(brain);
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, "byte "));
    return error.index;
}

// The small file with one word changed, and a checksum to match.
static void forge(size_t offset, uint32_t word) {
    memcpy(bytes, small_file, sizeof small_file);
    cas_write_u32(&(byte_writer){bytes, offset}, word);
    cas_write_u32(&(byte_writer){bytes, sizeof small_file - 4}, cas_crc32(bytes, sizeof small_file - 4));
}

static void assert_small_file_round_trips(void) {
    cas_brain_def def;
    assert_ok(cas_brain_def_init(&def, sizeof def));
    def.inputs = CAS_INPUTS_RAYS;
    def.layers = &(cas_layer){(float[]){-1, 1, -2}, (float[]){1, 0, 2}, 1, 3, CAS_ACTIVATION_RELU};
    def.layer_count = 1;
    def.sensor_angles = &(float){-0.25f};
    def.sensor_count = 1;
    def.sensor_range = 2.0f;
    def.brake_gain = 0.5f;
    cas_brain *brain = brain_on(CAS_SIMD_BEST, &def);
    assert_int_equal(save(brain), sizeof small_file);
    assert_memory_equal(bytes, small_file, sizeof small_file);
    cas_brain_destroy(brain);

    cas_steering steering;
    uint32_t checksum;
    assert_ok(cas_brain_load(NULL, small_file, sizeof small_file, &brain, NULL));
    assert_ok(cas_brain_steer(brain, &(float){0.25f}, 1, &steering));
    assert_memory_equal(&steering, (&(cas_steering){0.75f, 0.25f, 0.75f}), sizeof steering);
    assert_ok(cas_brain_get_checksum(brain, &checksum));
    assert_int_equal(checksum, 0x1915924cu);
    cas_brain_destroy(brain);
}

TEST(the_file_is_as_the_manual_says) {
    assert_small_file_round_trips();
}

TEST(a_locale_with_decimal_commas_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    assert_small_file_round_trips();
    (void)setlocale(LC_ALL, "C");
}

TEST(loading_and_saving_keep_every_byte_at_any_alignment) {
    static test_network network;
    static uint8_t shifted[FILE_ROOM + 1];
    make_network(&network, (int32_t[]){20, 17, 9, 3, 0}, CAS_ACTIVATION_SOFTSIGN, 3.0f);
    network.def.inputs = CAS_INPUTS_PILOT;
    network.def.sensor_angles = (float[]){1.0f, 0.0f, -3.0f};
    network.def.sensor_count = 3;
    network.parameters[0] = -0.0f;
    network.parameters[1] = 1e-42f;
    cas_brain *brain = brain_on(CAS_SIMD_BEST, &network.def);
    size_t size = save(brain);
    cas_brain_destroy(brain);

    memcpy(shifted + 1, bytes, size);
    assert_ok(cas_brain_load(NULL, shifted + 1, size, &brain, NULL));
    assert_int_equal(save(brain), size);
    assert_memory_equal(bytes, shifted + 1, size);
    cas_brain_destroy(brain);
}

TEST(a_cut_at_any_byte_is_named) {
    memcpy(bytes, small_file, sizeof small_file);
    for (size_t size = 0; size < sizeof small_file; size++) {
        assert_int_equal(assert_refused(size, CAS_ERROR_TRUNCATED), size);
    }
    assert_refused(sizeof small_file + 1, CAS_ERROR_CORRUPT);
}

static cas_status status_for_flip(size_t bit) {
    if (bit < 64) {
        return bit < 32 ? CAS_ERROR_FORMAT : CAS_ERROR_VERSION;
    }
    if (bit >= 96) {
        return CAS_ERROR_CHECKSUM;
    }
    size_t stated = sizeof small_file ^ ((size_t)1 << (bit - 64));
    return stated > sizeof small_file && stated <= INT32_MAX ? CAS_ERROR_TRUNCATED : CAS_ERROR_CORRUPT;
}

TEST(any_flipped_bit_is_caught_and_the_brain_in_use_is_kept) {
    cas_brain *brain = NULL;
    assert_ok(cas_brain_load(NULL, small_file, sizeof small_file, &brain, NULL));
    for (size_t bit = 0; bit < 8 * sizeof small_file; bit++) {
        memcpy(bytes, small_file, sizeof small_file);
        bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_refused(sizeof small_file, status_for_flip(bit));
        cas_brain *same = brain;
        cas_brain_load(NULL, bytes, sizeof small_file, &same, NULL);
        assert_ptr_equal(same, brain);
    }
    assert_memory_equal(bytes, small_file, save(brain));
    cas_brain_destroy(brain);
}

TEST(a_newer_version_is_named) {
    forge(4, 2);
    assert_int_equal(assert_refused(sizeof small_file, CAS_ERROR_VERSION), 4);
}

TEST(nonsense_under_a_good_checksum_is_traced_to_its_byte) {
    for (size_t offset = 12; offset < sizeof small_file - 4; offset += 4) {
        bool count = offset == 32 || offset == 36 || offset == 44 || offset == 48;
        const uint32_t words[] = {0xffffffffu, 0x7f800000u, 0x4f000000u}; // As floats: NaN, infinity and 2e9.
        for (int32_t i = 0; i < COUNT_OF(words); i++) {
            forge(offset, words[i]);
            assert_int_equal(assert_refused(sizeof small_file, count ? CAS_ERROR_LIMIT : CAS_ERROR_CORRUPT), offset);
        }
    }
}

TEST(counts_that_do_not_fit_the_file_are_refused) {
    const size_t counts[] = {32, 36, 44, 48};
    for (int32_t i = 0; i < COUNT_OF(counts); i++) {
        for (uint32_t count = 0; count <= CAS_MAX_LAYERS; count += 2) {
            cas_brain *brain = NULL;
            forge(counts[i], count);
            assert_int_not_equal(cas_brain_load(NULL, bytes, sizeof small_file, &brain, NULL), CAS_OK);
        }
    }
}

TEST(saving_asks_for_room_and_refuses_nulls) {
    cas_brain *brain = NULL;
    size_t size = 0;
    assert_int_equal(cas_brain_load(NULL, NULL, 4, &brain, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_brain_load(NULL, small_file, sizeof small_file, NULL, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_brain_load(NULL, small_file, SIZE_MAX, &brain, NULL), CAS_ERROR_CORRUPT);
    assert_ok(cas_brain_load(NULL, small_file, sizeof small_file, &brain, NULL));
    assert_ok(cas_brain_save(brain, NULL, 0, &size));
    assert_int_equal(size, sizeof small_file);
    bytes[0] = 0;
    assert_int_equal(cas_brain_save(brain, bytes, size - 1, &size), CAS_ERROR_BUFFER);
    assert_int_equal(bytes[0], 0);
    assert_int_equal(cas_brain_save(NULL, bytes, size, &size), CAS_ERROR_NULL);
    assert_int_equal(cas_brain_save(brain, bytes, size, NULL), CAS_ERROR_NULL);
    cas_brain_destroy(brain);
}

TEST(each_allocation_can_fail_without_a_leak) {
    cas_brain *brain = NULL;
    for (test_memory memory = {.fail_at = 1}; !brain; memory = (test_memory){.fail_at = memory.fail_at + 1}) {
        cas_host host = test_counting_host(&memory);
        cas_status status = cas_brain_load(&host, small_file, sizeof small_file, &brain, NULL);
        assert_int_equal(status, memory.allocations < memory.fail_at ? CAS_OK : CAS_ERROR_MEMORY);
        cas_brain_destroy(brain);
        assert_int_equal(memory.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_file_is_as_the_manual_says),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(loading_and_saving_keep_every_byte_at_any_alignment),
        cmocka_unit_test(a_cut_at_any_byte_is_named),
        cmocka_unit_test(any_flipped_bit_is_caught_and_the_brain_in_use_is_kept),
        cmocka_unit_test(a_newer_version_is_named),
        cmocka_unit_test(nonsense_under_a_good_checksum_is_traced_to_its_byte),
        cmocka_unit_test(counts_that_do_not_fit_the_file_are_refused),
        cmocka_unit_test(saving_asks_for_room_and_refuses_nulls),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
