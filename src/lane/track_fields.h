// Runners and zones as snapshots hold them.
#ifndef CAS_LANE_TRACK_FIELDS_H
#define CAS_LANE_TRACK_FIELDS_H

#include "base/record.h"
#include "lane/track.h"

extern const record_type cas_runner_record;
extern const record_type cas_zone_record;

// Each returns false if a value is impossible. What a snapshot does not hold gets its default.
bool cas_track_read_runner(const cas_track *track, const record_layout *layout, runner *self, byte_reader *reader);
bool cas_track_read_zone(const record_layout *layout, cas_zone_def *zone, byte_reader *reader);

#endif
