// printf would spend longer on a row than libcas does on the step, so the digits are written here.
#include "tool/trace.h"

#include <math.h>

enum { PLACE_DECIMALS = 6, HEADING_DECIMALS = 4, ROW_SIZE = 200 };

// Writes what printf's "%.*f" would and then `end`, backwards from `at`. Returns where it begins. The number is less
// than 10^13, which a scene's limits on speed and time ensure.
static char *put_before(char *at, double number, int32_t decimals, char end) {
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    double whole = floor(fabs(number));
    uint64_t digits =
        (uint64_t)whole * (uint64_t)scales[decimals] + (uint64_t)rint((fabs(number) - whole) * scales[decimals]);
    *--at = end;
    for (int32_t i = 0; i <= decimals || digits > 0; i++, digits /= 10) {
        if (i == decimals && i > 0) {
            *--at = '.';
        }
        *--at = (char)('0' + digits % 10);
    }
    if (signbit(number)) {
        *--at = '-';
    }
    return at;
}

void trace_write_header(const tool_scene *scene, FILE *stream) {
    fputs(scene_has_mesh(scene) ? "step,id,x,y,heading,z\n" : "step,id,x,y,heading\n", stream);
}

void trace_write_row(const tool_scene *scene, int32_t step, int32_t id, scene_point place, double heading,
                     FILE *stream) {
    char row[ROW_SIZE];
    char *end = row + sizeof row;
    char *at = scene_has_mesh(scene) ? put_before(end, place.z, PLACE_DECIMALS, '\n') : end;
    at = put_before(at, heading / SCENE_DEGREE, HEADING_DECIMALS, at == end ? '\n' : ',');
    at = put_before(at, place.y, PLACE_DECIMALS, ',');
    at = put_before(at, place.x, PLACE_DECIMALS, ',');
    at = put_before(at, id, 0, ',');
    at = put_before(at, step, 0, ',');
    (void)fwrite(at, 1, (size_t)(end - at), stream);
}
