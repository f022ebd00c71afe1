#include "base/record.h"

// FNV-1a.
static uint32_t hash_name(const char *name) {
    uint32_t hash = 2166136261u;
    for (; *name; name++) {
        hash = (hash ^ (uint8_t)*name) * 16777619u;
    }
    return hash;
}

static void begin_layout(record_layout *layout, const record_type *type) {
    layout->type = type;
    layout->size = 0;
    layout->has_working_state = false;
    layout->run_count = 0;
}

static void append_field(record_layout *layout, const record_field *field) {
    field_run *last = &layout->runs[maxi(layout->run_count - 1, 0)];
    if (layout->run_count > 0 && last->offset + last->size == field->offset &&
        (size_t)last->stored + last->size == layout->size) {
        last->size = (uint16_t)(last->size + field->size);
    } else {
        layout->runs[layout->run_count++] = (field_run){(uint16_t)layout->size, field->offset, field->size};
    }
    layout->size += field->size;
}

static void append_working_state(record_layout *layout) {
    const record_type *type = layout->type;
    layout->has_working_state = true;
    for (const record_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->life == FIELD_WORKING) {
            append_field(layout, field);
        }
    }
}

static uint32_t working_size(const record_type *type) {
    uint32_t size = 0;
    for (const record_field *field = type->fields; field < type->fields + type->count; field++) {
        size += field->life == FIELD_WORKING ? field->size : 0u;
    }
    return size;
}

void cas_layout_write(record_layout *layout, const record_type *type, byte_writer *writer) {
    const record_field *end = type->fields + type->count;
    uint32_t kept = 0;
    for (const record_field *field = type->fields; field < end; field++) {
        kept += field->life == FIELD_KEPT;
    }
    cas_write_u32(writer, kept);
    begin_layout(layout, type);
    for (const record_field *field = type->fields; field < end; field++) {
        if (field->life == FIELD_KEPT) {
            cas_write_u32(writer, hash_name(field->name));
            cas_write_u32(writer, field->size);
            append_field(layout, field);
        }
    }
    cas_write_u32(writer, working_size(type));
    append_working_state(layout);
}

// Fields mostly come in the table's order, so the search begins where the last one ended. Returns -1 for none.
static int32_t find_field(const record_type *type, uint32_t hash, int32_t first) {
    for (int32_t step = 0; step < type->count; step++) {
        int32_t index = (first + step) % type->count;
        const record_field *field = &type->fields[index];
        if ((field->life == FIELD_KEPT || field->life == FIELD_RETIRED) && hash_name(field->name) == hash) {
            return index;
        }
    }
    return -1;
}

cas_status cas_layout_read(record_layout *layout, const record_type *type, byte_reader *reader) {
    bool seen[MAX_RECORD_FIELDS] = {false};
    int32_t index = -1;
    begin_layout(layout, type);
    for (uint32_t left = cas_read_u32(reader); left > 0; left--) {
        index = find_field(type, cas_read_u32(reader), index + 1);
        uint32_t size = cas_read_u32(reader);
        CAS_TRY(reader->overrun ? CAS_ERROR_CORRUPT : index < 0 ? CAS_ERROR_VERSION : CAS_OK);
        const record_field *field = &type->fields[index];
        if (seen[index] || size > UINT8_MAX || (field->life == FIELD_KEPT && size != field->size)) {
            return CAS_ERROR_CORRUPT;
        }
        seen[index] = true;
        if (field->life == FIELD_KEPT) {
            append_field(layout, field);
        } else {
            layout->size += size;
        }
    }
    uint32_t size = cas_read_u32(reader);
    CAS_TRY(reader->overrun || size > UINT16_MAX ? CAS_ERROR_CORRUPT : CAS_OK);
    if (reader->same_release && size == working_size(type)) {
        append_working_state(layout);
    } else {
        layout->size += size;
    }
    return CAS_OK;
}

cas_status cas_layout_open(record_layout *layout, const record_type *type, size_t first_size, byte_reader *reader) {
    if (!is_first_format(reader)) {
        return cas_layout_read(layout, type, reader);
    }
    begin_layout(layout, type);
    for (const record_field *field = type->fields; layout->size < first_size; field++) {
        if (field->life == FIELD_KEPT) {
            append_field(layout, field);
        }
    }
    return CAS_OK;
}

void cas_record_write(const record_layout *layout, const void *object, byte_writer *writer) {
    for (const field_run *run = layout->runs; writer->data && run < layout->runs + layout->run_count; run++) {
        memcpy(writer->data + writer->size + run->stored, (const char *)object + run->offset, run->size);
    }
    writer->size += layout->size;
}

bool cas_record_read(const record_layout *layout, void *object, byte_reader *reader) {
    if (layout->size > reader_left(reader)) {
        reader->overrun = true;
        return false;
    }
    for (const field_run *run = layout->runs; run < layout->runs + layout->run_count; run++) {
        memcpy((char *)object + run->offset, reader->data + reader->offset + run->stored, run->size);
    }
    reader->offset += layout->size;
    return cas_record_is_sound(layout->type, object);
}

static int32_t integer_at(const uint8_t *bytes, size_t size) {
    int32_t value = bytes[0];
    if (size == sizeof value) {
        memcpy(&value, bytes, sizeof value);
    } else if (size == sizeof(uint16_t)) {
        value |= bytes[1] << 8;
    }
    return value;
}

static bool is_in_range(const record_field *field, double value) {
    return value >= field->low && value <= field->high;
}

static bool passes_check(const record_field *field, const uint8_t *bytes) {
    bool passes = true;
    if (field->check == CHECK_FLOATS) {
        for (size_t offset = 0; offset < field->size; offset += sizeof(float)) {
            float value;
            memcpy(&value, bytes + offset, sizeof value);
            passes &= is_in_range(field, (double)value);
        }
    } else if (field->check == CHECK_INTEGER) {
        passes = is_in_range(field, integer_at(bytes, field->size));
    } else if (field->check == CHECK_DOUBLE) {
        double value;
        memcpy(&value, bytes, sizeof value);
        passes = is_in_range(field, value);
    }
    return passes;
}

bool cas_record_is_sound(const record_type *type, const void *object) {
    bool sound = true;
    for (const record_field *field = type->fields; field < type->fields + type->count; field++) {
        sound &= passes_check(field, (const uint8_t *)object + field->offset);
    }
    return sound;
}
