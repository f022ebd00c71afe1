#include "base/bytes.h"

#include <string.h>

enum { MAGIC_SIZE = 4, VERSION_OFFSET = 4, SIZE_OFFSET = 8, HEADER_SIZE = 12, CHECKSUM_SIZE = 4 };

void cas_write_bytes(byte_writer *writer, const void *bytes, size_t size) {
    if (writer->data && size > 0) {
        memcpy(writer->data + writer->size, bytes, size);
    }
    writer->size += size;
}

void cas_write_u32(byte_writer *writer, uint32_t value) {
    uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    cas_write_bytes(writer, bytes, sizeof bytes);
}

void cas_write_f32(byte_writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    cas_write_u32(writer, bits);
}

void cas_write_f64(byte_writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    cas_write_u32(writer, (uint32_t)bits);
    cas_write_u32(writer, (uint32_t)(bits >> 32));
}

void cas_read_bytes(byte_reader *reader, void *bytes, size_t size) {
    if (size > reader_left(reader)) {
        reader->overrun = true;
        memset(bytes, 0, size);
    } else if (size > 0) {
        memcpy(bytes, reader->data + reader->offset, size);
        reader->offset += size;
    }
}

static uint32_t u32_at(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint32_t cas_read_u32(byte_reader *reader) {
    uint8_t bytes[4];
    cas_read_bytes(reader, bytes, sizeof bytes);
    return u32_at(bytes);
}

float cas_read_f32(byte_reader *reader) {
    uint32_t bits = cas_read_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double cas_read_f64(byte_reader *reader) {
    uint64_t bits = cas_read_u32(reader);
    bits |= (uint64_t)cas_read_u32(reader) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t cas_crc32(const void *data, size_t size) {
    // Eight bytes at a time. The tables take a few microseconds to make, which is cheaper than a page of constants.
    uint32_t tables[8][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int32_t bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (0xedb88320u * (crc & 1u));
        }
        tables[0][byte] = crc;
    }
    for (int32_t level = 1; level < 8; level++) {
        for (int32_t byte = 0; byte < 256; byte++) {
            tables[level][byte] = (tables[level - 1][byte] >> 8) ^ tables[0][tables[level - 1][byte] & 0xff];
        }
    }

    const uint8_t *bytes = data;
    uint32_t crc = 0xffffffffu;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint32_t ahead = tables[3][bytes[4]] ^ tables[2][bytes[5]] ^ tables[1][bytes[6]] ^ tables[0][bytes[7]];
        crc ^= u32_at(bytes);
        crc = ahead ^ tables[7][crc & 0xff] ^ tables[6][(crc >> 8) & 0xff] ^ tables[5][(crc >> 16) & 0xff] ^
              tables[4][crc >> 24];
    }
    for (; size > 0; size--, bytes++) {
        crc = (crc >> 8) ^ tables[0][(crc ^ *bytes) & 0xff];
    }
    return ~crc;
}

static void write_contents(parcel_kind kind, parcel_contents_fn *contents, const void *object, byte_writer *writer) {
    if (kind.is_snapshot) {
        cas_write_u32(writer, (uint32_t)cas_version());
    }
    contents(object, writer);
}

cas_status cas_parcel_save(parcel_kind kind, parcel_contents_fn *contents, const void *object, void *buffer,
                           size_t capacity, size_t *size) {
    if (!object || !size) {
        return CAS_ERROR_NULL;
    }
    byte_writer counter = {NULL, HEADER_SIZE + CHECKSUM_SIZE};
    write_contents(kind, contents, object, &counter);
    if (counter.size > INT32_MAX) {
        return CAS_ERROR_LIMIT;
    }
    *size = counter.size;
    if (!buffer) {
        return CAS_OK;
    }
    if (capacity < counter.size) {
        return CAS_ERROR_BUFFER;
    }

    byte_writer writer = {buffer, 0};
    cas_write_bytes(&writer, kind.magic, MAGIC_SIZE);
    cas_write_u32(&writer, kind.version);
    cas_write_u32(&writer, (uint32_t)counter.size);
    write_contents(kind, contents, object, &writer);
    cas_write_u32(&writer, cas_crc32(buffer, writer.size));
    return CAS_OK;
}

cas_status cas_parcel_open(parcel_kind kind, const void *data, size_t size, byte_reader *reader, cas_error *error) {
    const uint8_t *bytes = data;
    if (!bytes) {
        return blame(error, CAS_ERROR_NULL, "data");
    }
    if (memcmp(bytes, kind.magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0) {
        return CAS_FAIL(error, CAS_ERROR_FORMAT, "magic", 0, "byte 0: this is not a %s", kind.name);
    }
    if (size < HEADER_SIZE + CHECKSUM_SIZE) {
        return CAS_FAIL(error, CAS_ERROR_TRUNCATED, "size", (int32_t)size, "byte %d: the %s ends within its header",
                        (int)size, kind.name);
    }
    uint32_t version = u32_at(bytes + VERSION_OFFSET);
    if (version < kind.oldest_version || version > kind.version) {
        return CAS_FAIL(error, CAS_ERROR_VERSION, "version", VERSION_OFFSET,
                        "byte %d: the %s has version %u, and this libcas reads version %u", VERSION_OFFSET, kind.name,
                        (unsigned)version, (unsigned)kind.version);
    }
    uint32_t stated = u32_at(bytes + SIZE_OFFSET);
    if (size > stated || stated > INT32_MAX) {
        return CAS_FAIL(error, CAS_ERROR_CORRUPT, "size", SIZE_OFFSET,
                        "byte %d: the %s is not the %u bytes that it states", SIZE_OFFSET, kind.name, (unsigned)stated);
    }
    if (size < stated) {
        return CAS_FAIL(error, CAS_ERROR_TRUNCATED, "size", (int32_t)size,
                        "byte %d: the %s is cut short of its %u bytes", (int)size, kind.name, (unsigned)stated);
    }
    size_t end = size - CHECKSUM_SIZE;
    if (cas_crc32(bytes, end) != u32_at(bytes + end)) {
        return CAS_FAIL(error, CAS_ERROR_CHECKSUM, "checksum", (int32_t)end,
                        "byte %d: the %s is damaged, as its checksum does not match", (int)end, kind.name);
    }
    *reader = (byte_reader){bytes, end, HEADER_SIZE, false, version, false};
    if (kind.is_snapshot && !is_first_format(reader)) {
        reader->same_release = cas_read_u32(reader) == (uint32_t)cas_version();
    }
    return CAS_OK;
}
