// Writes a recording into the page as JSON. It has no fractions, so the locale cannot change it.
#include "replay/page.h"
#include "replay/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// With "<" escaped, no text can end the script element that it stands in.
static void write_text(const char *text, FILE *stream) {
    fputc('"', stream);
    for (const unsigned char *letter = (const unsigned char *)(text ? text : ""); *letter; letter++) {
        if (*letter < ' ' || *letter == '"' || *letter == '\\' || *letter == '<') {
            fprintf(stream, "\\u%04x", *letter);
        } else {
            fputc(*letter, stream);
        }
    }
    fputc('"', stream);
}

static void write_tape(const replay_tape *tape, FILE *stream) {
    fputc('"', stream);
    if (tape->size > 0) {
        (void)fwrite(tape->letters, 1, tape->size, stream); // The stream remembers a failure.
    }
    fputc('"', stream);
}

static void write_frames(const char *key, const replay_frames *frames, FILE *stream) {
    fprintf(stream, ",\n\"%s\":[", key);
    for (size_t i = 0; i < frames->count; i++) {
        fprintf(stream, "%s\n[%.0f,", i > 0 ? "," : "", REPLAY_MILLI * frames->items[i].time);
        write_tape(&frames->items[i].tape, stream);
        fputc(']', stream);
    }
    fputc(']', stream);
}

// User data goes as text, since JavaScript's numbers cannot hold 64 bits.
static void write_characters(const cas_replay *replay, FILE *stream) {
    fputs(",\n\"characters\":[", stream);
    for (size_t i = 0; i < replay->character_count; i++) {
        const replay_character *character = &replay->characters[i];
        fprintf(stream, "%s[\"%" PRIu64 "\",%.0f,%.0f,%.0f,%.0f]", i > 0 ? "," : "", character->user_data,
                fmax(replay->plan.scale * (double)character->radius, 1), replay->plan.scale * (double)character->height,
                REPLAY_MILLI * character->arrival, replay->plan.scale * (double)character->spine);
    }
    fputs("],\n\"labels\":[", stream);
    for (size_t i = 0; i < replay->label_count; i++) {
        const replay_label *label = &replay->labels[i];
        fprintf(stream, "%s[\"%" PRIu64 "\",", i > 0 ? "," : "", label->user_data);
        write_text(label->name, stream);
        if (label->has_goal) {
            fprintf(stream, ",[%.0f,%.0f,%.0f]", label->goal.x, label->goal.y, label->goal.z);
        }
        fputc(']', stream);
    }
    fputc(']', stream);
}

static void write_page(const cas_replay *replay, const replay_tape *track, FILE *stream) {
    fputs((const char *)replay_page_head, stream);
    fputs("{\"title\":", stream);
    write_text(replay->title, stream);
    fputs(",\n\"description\":", stream);
    write_text(replay->description, stream);
    fputs(",\n\"track\":", stream);
    write_tape(track, stream);
    fputs(",\n\"scenery\":", stream);
    write_tape(&replay->scenery.first, stream);
    fputs(",\n\"meshes\":", stream);
    write_tape(&replay->scenery.meshes, stream);
    fputs(",\n\"links\":", stream);
    write_tape(&replay->scenery.links, stream);
    fputs(",\n\"areas\":", stream);
    write_tape(&replay->scenery.areas, stream);
    fputs(",\n\"zones\":", stream);
    write_tape(&replay->zones.shapes, stream);
    fputs(",\n\"switches\":", stream);
    write_tape(&replay->zones.switches, stream);
    fprintf(stream, ",\n\"marksArrivals\":%s", replay->marks_arrivals ? "true" : "false");
    fputs(",\n\"contacts\":", stream);
    write_tape(&replay->contacts, stream);
    write_characters(replay, stream);
    write_frames("poses", &replay->poses, stream);
    write_frames("drawings", &replay->drawings, stream);
    fputc('}', stream);
    fputs((const char *)replay_page_tail, stream);
}

cas_status cas_replay_write(cas_replay *replay, FILE *stream) {
    if (!replay || !stream) {
        return CAS_ERROR_NULL;
    }
    const replay_frames *poses = &replay->poses;
    bool has_last_step = poses->count > 0 && poses->items[poses->count - 1].time == replay->time;
    cas_status status = has_last_step ? CAS_OK : replay_record_poses(replay);
    replay_tape track = {0};
    if (replay->contact_check.track) {
        replay_put_track(replay, &track);
    }
    status = track.failed ? CAS_ERROR_MEMORY : status;
    if (status == CAS_OK) {
        write_page(replay, &track, stream);
    }
    free(track.letters);
    return status;
}

int32_t cas_replay_save(cas_replay *replay, const char *path) {
    if (!replay || !path) {
        errno = EINVAL;
        return 0;
    }
    FILE *stream = fopen(path, "wb");
    if (!stream) {
        return 0;
    }
    bool ok = cas_replay_write(replay, stream) == CAS_OK && !ferror(stream);
    return fclose(stream) == 0 && ok;
}
