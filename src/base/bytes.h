// Stored data: brain files and snapshots.
//
// Each is a parcel, with little-endian numbers:
//
//     0       4 bytes    magic, which tells the kind
//     4       u32        version
//     8       u32        size of the whole parcel
//     12      ...        contents
//     end-4   u32        CRC-32 of all the bytes before it
#ifndef CAS_BASE_BYTES_H
#define CAS_BASE_BYTES_H

#include "base/check.h"

// A snapshot's version is its format, shifted by 8 bits. Below those, 1.0 put the size of a pointer. Since the second
// format, the contents begin with the release that wrote them, and name their fields as base/record.h says.
#define FORMAT_SHIFT 8
#define FIRST_SNAPSHOT_FORMAT 10000u
#define SNAPSHOT_FORMAT 10001u

typedef struct byte_writer {
    uint8_t *data; // Null while it only counts.
    size_t size;
} byte_writer;

typedef struct byte_reader {
    const uint8_t *data;
    size_t end;
    size_t offset;
    bool overrun;      // A read went past the end. Such reads give zeros.
    uint32_t version;  // Of the parcel.
    bool same_release; // It is a snapshot that this release wrote.
} byte_reader;

typedef struct parcel_kind {
    const char *magic;
    const char *name; // For messages, such as "brain file".
    uint32_t oldest_version;
    uint32_t version;
    bool is_snapshot;
} parcel_kind;

#define SNAPSHOT_PARCEL(magic, name) \
    { magic, name, FIRST_SNAPSHOT_FORMAT << FORMAT_SHIFT, SNAPSHOT_FORMAT << FORMAT_SHIFT, true }

static inline bool is_first_format(const byte_reader *reader) {
    return reader->version >> FORMAT_SHIFT == FIRST_SNAPSHOT_FORMAT;
}

typedef void parcel_contents_fn(const void *object, byte_writer *writer);

void cas_write_bytes(byte_writer *writer, const void *bytes, size_t size);
void cas_write_u32(byte_writer *writer, uint32_t value);
void cas_write_f32(byte_writer *writer, float value);
void cas_write_f64(byte_writer *writer, double value);

void cas_read_bytes(byte_reader *reader, void *bytes, size_t size);
uint32_t cas_read_u32(byte_reader *reader);
float cas_read_f32(byte_reader *reader);
double cas_read_f64(byte_reader *reader);

static inline size_t reader_left(const byte_reader *reader) {
    return reader->end - reader->offset;
}

// The CRC-32 of zlib and PNG.
uint32_t cas_crc32(const void *data, size_t size);

// The whole of a public `_save` function: it counts the bytes, checks the buffer and writes the parcel.
cas_status cas_parcel_save(parcel_kind kind, parcel_contents_fn *contents, const void *object, void *buffer,
                           size_t capacity, size_t *size);

// Checks the magic, version, size and checksum, and points `reader` at the contents.
cas_status cas_parcel_open(parcel_kind kind, const void *data, size_t size, byte_reader *reader, cas_error *error);

#endif
