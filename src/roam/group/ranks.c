// Lines and wedges. Both are ranks that stand one behind another, each with its middle on the axis.
#include "roam/group/group_slots.h"

void cas_lay_out_ranks(const slot_layout *layout, int32_t formation, int32_t columns, vec2 *offsets) {
    bool wedge = formation == CAS_FORMATION_WEDGE;
    float depth = (wedge ? ROW_SPACING : 1.0f) * layout->pitch;
    int32_t line_width = columns > 0 ? columns : layout->wanted;
    for (int32_t rank = 0, done = 0; done < layout->wanted; rank++) {
        int32_t width = mini(wedge ? rank + 1 : line_width, layout->wanted - done);
        for (int32_t file = 0; file < width; file++) {
            vec2 local = {-depth * (float)rank, layout->pitch * ((float)file - 0.5f * (float)(width - 1))};
            offsets[done++] = v2_flush(v2_rotate(local, layout->forward));
        }
    }
}
