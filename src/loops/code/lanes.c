/* A name is a hash of the constants in an element's subscripts. */
#include "loops/code/lanes.h"

Lanes lanes_name(const Step *step, const Term *element, Spot spot) {
    Lanes lanes = {element->array, .count = step_lanes(step, element->dims)};
    for (unsigned lane = 0; lane < lanes.count; lane++) {
        Box point = lane_box(step, spot, lane);
        lanes.family = 0;
        for (unsigned i = 0; i < element->array->rank; i++) {
            int64_t constant;
            lanes.family =
                hash_number(lanes.family, box_family(step->scene->code, &point,
                                                     &element->subscripts->of[i], &constant));
            lanes.names[lane] = hash_number(lanes.names[lane], (uint64_t)constant);
            lanes.column = lane == 0 && i == 0 ? constant : lanes.column;
            lanes.row = hash_number(lanes.row, (uint64_t)(i ? constant : constant - lanes.column));
        }
    }
    lanes.row = hash_number(hash_number(lanes.row, lanes.family), element->array->number);
    return lanes;
}

unsigned lanes_find(const Lanes *lanes, Hash name) {
    unsigned lane = 0;
    while (lane < lanes->count && lanes->names[lane] != name)
        lane++;
    return lane;
}

bool lanes_may_overlap(const Lanes *a, const Lanes *b) {
    bool may = a->family != b->family;
    for (unsigned lane = 0; a->array == b->array && lane < b->count; lane++)
        may |= lanes_find(a, b->names[lane]) < a->count;
    return may && a->array == b->array;
}
