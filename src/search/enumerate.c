/* Every string of the space's length, in order, each after the start. */
#include "search/search.h"

typedef struct {
    unsigned digits[SEQUENCE_CAPACITY];
    bool is_done;
} Odometer;

static void plan(Search *search, const Trial *last, unsigned count) {
    (void)last, (void)count;
    enum { ROUND = 64 };
    Odometer *odometer = search->state;
    const Space *space = search->space;
    unsigned length = space_room(space, &search->start.sequence);
    for (unsigned i = 0; i < ROUND && !odometer->is_done; i++) {
        Sequence candidate = search->start.sequence;
        for (unsigned at = 0; at < length; at++)
            sequence_append(&candidate, space_letter(space, odometer->digits[at]));
        search_queue(search, &candidate);
        unsigned at = length;
        while (at > 0 && ++odometer->digits[at - 1] == space->letters->len)
            odometer->digits[--at] = 0;
        odometer->is_done = at == 0;
    }
}

const Method method_enumerate = {"enumerate", "Every sequence in turn", sizeof(Odometer),
                                 .plan = plan};
