/* Every string of the space's length that keeps the rules, in order, each after the start. A rule
 * can forbid billions in a row, so prefixes that lead nowhere are passed over whole. */
#include "search/search.h"

enum { ROUND = 64 };

typedef struct {
    unsigned digits[SEQUENCE_CAPACITY];
    unsigned length;
    GHashTable *dead_ends; /* Positions, each with a memory of the rules that no ending suits. */
} Odometer;

static bool rewind_from(const Search *search, unsigned at, unsigned memory);

/* Sets the digits from `at` on to the first that keep the rules and start with `least` or more. */
static bool seek(const Search *search, unsigned at, unsigned least, unsigned memory) {
    Odometer *odometer = search->state;
    const Space *space = search->space;
    for (unsigned letter = least; letter < space->letters->len; letter++) {
        unsigned after = memory;
        odometer->digits[at] = letter;
        if (rules_advance(&space->rules, space_letter(space, letter).kind, &after) &&
            rewind_from(search, at + 1, after))
            return true;
    }
    return false;
}

static bool rewind_from(const Search *search, unsigned at, unsigned memory) {
    const Odometer *odometer = search->state;
    if (at == odometer->length)
        return rules_may_end(&search->space->rules, memory);
    void *key = GUINT_TO_POINTER(at << MOST_RULES | memory);
    if (!g_hash_table_contains(odometer->dead_ends, key) && seek(search, at, 0, memory))
        return true;
    g_hash_table_add(odometer->dead_ends, key);
    return false;
}

/* Moves the digits from `at` on to the next that keep the rules. */
static bool advance_from(const Search *search, unsigned at, unsigned memory) {
    const Odometer *odometer = search->state;
    if (at == odometer->length)
        return false;
    unsigned letter = odometer->digits[at], after = memory;
    rules_advance(&search->space->rules, space_letter(search->space, letter).kind, &after);
    return advance_from(search, at + 1, after) || seek(search, at, letter + 1, memory);
}

static void plan(Search *search, const Trial *, unsigned count) {
    Odometer *odometer = search->state;
    const Sequence *start = &search->start.sequence;
    if (count == 0)
        *odometer = (Odometer){{}, space_room(search->space, start), g_hash_table_new(NULL, NULL)};
    else if (count < ROUND) /* The strings ran out in the last round. */
        return;
    unsigned memory = 0;
    for (unsigned at = 0; at < start->length; at++)
        if (!rules_advance(&search->space->rules, start->genes[at].kind, &memory))
            return;
    for (unsigned i = 0; i < ROUND; i++) {
        bool is_first = count == 0 && i == 0;
        if (!(is_first ? rewind_from(search, 0, memory) : advance_from(search, 0, memory)))
            return;
        Sequence candidate = *start;
        for (unsigned at = 0; at < odometer->length; at++)
            sequence_append(&candidate, space_letter(search->space, odometer->digits[at]));
        search_queue(search, &candidate);
    }
}

static void clear(void *state) {
    g_clear_pointer(&((Odometer *)state)->dead_ends, g_hash_table_unref);
}

const Method method_enumerate = {"enumerate", "Every sequence in turn", sizeof(Odometer),
                                 .plan = plan, .clear = clear};
