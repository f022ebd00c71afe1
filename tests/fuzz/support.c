#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { PARCEL_SIZE_OFFSET = 8, SMALLEST_PARCEL = 16 };

void fuzz_fail(const char *text, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
    abort();
}

uint8_t draw_byte(byte_reader *input) {
    return reader_left(input) > 0 ? input->data[input->offset++] : 0;
}

float draw_float(byte_reader *input) {
    static const float odd[] = {NAN,   INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e9f,   -1e9f, 1e6f,
                                -1e6f, 1000,     1e-3f,     1e-9f,   1e-20f,   1e-42f, -0.0f};
    int code = draw_byte(input);
    code -= code > INT8_MAX ? 256 : 0;
    int odd_index = code - INT8_MIN;
    if (odd_index < COUNT_OF(odd)) {
        return odd[odd_index];
    }
    return (float)code / 8;
}

cas_vec3 draw_vec3(byte_reader *input) {
    cas_vec3 drawn;
    drawn.x = draw_float(input);
    drawn.y = draw_float(input) / 8;
    drawn.z = draw_float(input);
    return drawn;
}

void reseal(uint8_t *parcel, size_t size) {
    if (size >= SMALLEST_PARCEL) {
        byte_writer writer = {.size = PARCEL_SIZE_OFFSET};
        writer.data = parcel;
        cas_write_u32(&writer, (uint32_t)size);
        writer.size = size - sizeof(uint32_t);
        cas_write_u32(&writer, cas_crc32(parcel, writer.size));
    }
}
