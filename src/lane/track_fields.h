// Runners and zones as snapshots hold them: field by field, in little-endian numbers, with no padding.
#ifndef CAS_LANE_TRACK_FIELDS_H
#define CAS_LANE_TRACK_FIELDS_H

#include "lane/track.h"

void cas_write_f64(byte_writer *writer, double value);
double cas_read_f64(byte_reader *reader);

void cas_track_write_runner(const runner *self, byte_writer *writer);
void cas_track_write_zone(const cas_zone_def *zone, byte_writer *writer);

// The bytes that each takes. `first_format` is that of 1.0.
size_t cas_track_runner_size(bool first_format);
size_t cas_track_zone_size(void);

// Each returns false if a value is impossible. What 1.0 did not store gets its default.
bool cas_track_read_runner(const cas_track *track, runner *self, byte_reader *reader, bool first_format);
bool cas_track_read_zone(cas_zone_def *zone, byte_reader *reader);

#endif
