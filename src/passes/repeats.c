/* The first two turns show how each operand changes; further turns count while they agree. */
#include "passes/repeats.h"

#include "ir/likeness.h"

enum { MOST_TURNS = 256, WORD_BITS = 64 };

int repeat_place_of(const Repeat *repeat, unsigned turn, LLVMValueRef value) {
    for (unsigned place = 0; LLVMIsAInstruction(value) && place < repeat->period; place++)
        if (repeat_at(repeat, turn, place) == value)
            return (int)place;
    return -1;
}

static bool is_small_integer(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= WORD_BITS;
}

static LLVMValueRef operand_at(const Repeat *repeat, unsigned turn, unsigned place,
                               unsigned operand) {
    return LLVMGetOperand(repeat_at(repeat, turn, place), operand);
}

/* How the operand of one turn, not the first, follows from that of the turn before. Constants count
 * as listed. `made` is where the value is made, if in this repeat. */
static Series link_of(const Repeat *repeat, unsigned turn, unsigned place, unsigned operand,
                      int *made) {
    LLVMValueRef before = operand_at(repeat, turn - 1, place, operand);
    LLVMValueRef now = operand_at(repeat, turn, place, operand);
    bool may_vary = operand_may_vary(repeat_at(repeat, 0, place), operand);
    int made_before = repeat_place_of(repeat, turn - 1, before);
    if ((*made = repeat_place_of(repeat, turn, now)) >= 0)
        return *made == made_before ? SERIES_LOCAL : SERIES_NONE;
    if (made_before >= 0)
        return SERIES_NONE;
    if ((*made = repeat_place_of(repeat, turn - 1, now)) >= 0)
        return may_vary ? SERIES_CARRIED : SERIES_NONE;
    if (may_vary && LLVMIsAConstant(before) && LLVMIsAConstant(now))
        return SERIES_LISTED;
    return before == now ? SERIES_INVARIANT : SERIES_NONE;
}

Series repeat_series(const Repeat *repeat, unsigned place, unsigned operand) {
    int made;
    Series series = link_of(repeat, 1, place, operand, &made);
    LLVMValueRef first = operand_at(repeat, 0, place, operand);
    LLVMValueRef second = operand_at(repeat, 1, place, operand);
    bool is_fixed = true;
    bool is_stepped = is_small_integer(first) && is_small_integer(second);
    for (unsigned turn = 1; series == SERIES_LISTED && turn < repeat->count; turn++) {
        LLVMValueRef before = operand_at(repeat, turn - 1, place, operand);
        LLVMValueRef now = operand_at(repeat, turn, place, operand);
        is_fixed &= now == first;
        is_stepped = is_stepped && is_small_integer(now) &&
                     LLVMConstSub(now, before) == LLVMConstSub(second, first);
    }
    if (series != SERIES_LISTED)
        return series;
    return is_fixed ? SERIES_INVARIANT : is_stepped ? SERIES_STEPPED : SERIES_LISTED;
}

static bool continues(const Repeat *repeat, unsigned turn) {
    for (unsigned place = 0; place < repeat->period; place++)
        if (!instructions_are_alike(repeat_at(repeat, 0, place), repeat_at(repeat, turn, place)))
            return false;
    for (unsigned place = 0; place < repeat->period; place++) {
        for (unsigned operand = 0; operand < operand_count(repeat_at(repeat, 0, place));
             operand++) {
            int made, first_made;
            Series link = link_of(repeat, turn, place, operand, &made);
            if (link == SERIES_NONE || link != link_of(repeat, 1, place, operand, &first_made) ||
                made != first_made)
                return false;
        }
    }
    return true;
}

/* Whether the turn's values are used only in it and in the next. */
static bool is_contained(const Repeat *repeat, unsigned turn) {
    for (unsigned place = 0; place < repeat->period; place++)
        FOR_EACH_USE (use, repeat_at(repeat, turn, place))
            if (repeat_place_of(repeat, turn, LLVMGetUser(use)) < 0 &&
                repeat_place_of(repeat, turn + 1, LLVMGetUser(use)) < 0)
                return false;
    return true;
}

Repeat repeat_find(LLVMValueRef *first, unsigned length, unsigned period) {
    Repeat repeat = {first, period, 1};
    while (repeat.count < MIN(length / period, MOST_TURNS) && continues(&repeat, repeat.count) &&
           is_contained(&repeat, repeat.count - 1))
        repeat.count++;
    return repeat;
}
