/* Rolls repeated straight-line code into a loop. Constants that differ between turns become
 * counters or, with `tables`, are read from a table. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/likeness.h"
#include "ir/table.h"
#include "passes/part.h"
#include "passes/repeats.h"
#include "passes/step.h"

enum { TABLES, LEAST, PART };
enum { LONGEST_PERIOD = 64, COUNTER_BITS = 32 };

/* Any two integers go by equal steps. */
enum { TELLING_TURNS = 3 };

/* In instructions. */
enum { LOOP_COST = 4, COUNTER_COST = 2, TABLE_COST = 3 };
static const int LEAST_SAVING[] = {4, 1, 10, 24};

typedef struct {
    Repeat repeat;
    LLVMBasicBlockRef head;
    LLVMBasicBlockRef body;
    LLVMBuilderRef latch; /* At the body's end. */
    GPtrArray *counters;  /* Phis. */
} Loop;

/* Tables of addresses would need relocating in position-independent code. */
static bool may_list(LLVMValueRef user, unsigned operand, const Target *target) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
    g_autofree char *forbidden = attribute_value(function, "no-jump-tables");
    return !global_has_section(function) && !g_str_equal(forbidden, "true") &&
           (g_str_equal(target->relocation, "static") ||
            LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(user, operand))) != LLVMPointerTypeKind);
}

static bool holds_only_data(const Repeat *repeat, unsigned place, unsigned operand) {
    for (unsigned turn = 0; turn < repeat->count; turn++) {
        LLVMValueRef value = LLVMGetOperand(repeat_at(repeat, turn, place), operand);
        if (LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) != LLVMGetElementPtr &&
                                             LLVMGetConstOpcode(value) != LLVMIntToPtr
                                       : LLVMIsAGlobalValue(value) && LLVMIsThreadLocal(value))
            return false;
    }
    return true;
}

static int saving_of(const Repeat *repeat, bool tables, const Target *target) {
    int turns = (int)repeat->count;
    int saving = -LOOP_COST;
    for (unsigned place = 0; place < repeat->period; place++) {
        LLVMValueRef instruction = repeat_at(repeat, 0, place);
        saving += (turns - 1) * instruction_cost(instruction);
        for (unsigned operand = 0; operand < operand_count(instruction); operand++) {
            Series series = repeat_series(repeat, place, operand);
            if (series == SERIES_LISTED && !(tables && may_list(instruction, operand, target) &&
                                             holds_only_data(repeat, place, operand)))
                return 0;
            saving -= series == SERIES_LISTED    ? TABLE_COST + turns / 2
                      : series == SERIES_STEPPED ? COUNTER_COST
                                                 : 0;
        }
    }
    return saving;
}

static LLVMValueRef add_phi(const Loop *loop, LLVMValueRef start) {
    g_auto(LLVMBuilderRef) builder = builder_before(block_body(loop->body));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(start), "");
    LLVMAddIncoming(phi, &start, (LLVMBasicBlockRef[]){loop->head}, 1);
    return phi;
}

static void feed_phi(const Loop *loop, LLVMValueRef phi, LLVMValueRef next) {
    LLVMAddIncoming(phi, &next, (LLVMBasicBlockRef[]){loop->body}, 1);
}

static LLVMValueRef step_of(LLVMValueRef counter) {
    return LLVMGetOperand(LLVMGetIncomingValue(counter, 1), 1);
}

/* Counters with one step are one counter and offsets from it. */
static LLVMValueRef count(const Loop *loop, LLVMBuilderRef builder, LLVMValueRef start,
                          LLVMValueRef step) {
    for (unsigned i = 0; i < loop->counters->len; i++) {
        LLVMValueRef counter = loop->counters->pdata[i];
        LLVMValueRef offset =
            step_of(counter) == step ? LLVMConstSub(start, LLVMGetIncomingValue(counter, 0)) : NULL;
        if (offset)
            return LLVMIsNull(offset) ? counter : LLVMBuildAdd(builder, counter, offset, "");
    }
    LLVMValueRef counter = add_phi(loop, start);
    feed_phi(loop, counter, LLVMBuildAdd(loop->latch, counter, step, ""));
    g_ptr_array_add(loop->counters, counter);
    return counter;
}

static LLVMValueRef count_turns(const Loop *loop, LLVMBuilderRef builder) {
    LLVMTypeRef type = word_type(LLVMGetBasicBlockParent(loop->body));
    return count(loop, builder, LLVMConstInt(type, 0, false), LLVMConstInt(type, 1, false));
}

static LLVMValueRef read_table(const Loop *loop, LLVMBuilderRef builder, unsigned place,
                               unsigned operand) {
    const Repeat *repeat = &loop->repeat;
    g_autofree LLVMValueRef *entries = g_new0(LLVMValueRef, repeat->count);
    for (unsigned turn = 0; turn < repeat->count; turn++)
        entries[turn] = LLVMGetOperand(repeat_at(repeat, turn, place), operand);
    Table table = table_add(LLVMGetGlobalParent(LLVMGetBasicBlockParent(loop->body)), "rolled",
                            entries, repeat->count);
    return table_build_load(&table, builder, count_turns(loop, builder));
}

/* What takes the operand's place in the last turn, which becomes the loop's body. */
static LLVMValueRef roll_operand(const Loop *loop, unsigned place, unsigned operand) {
    const Repeat *repeat = &loop->repeat;
    LLVMValueRef kept = repeat_at(repeat, repeat->count - 1, place);
    LLVMValueRef first = LLVMGetOperand(repeat_at(repeat, 0, place), operand);
    LLVMValueRef second = LLVMGetOperand(repeat_at(repeat, 1, place), operand);
    g_auto(LLVMBuilderRef) builder = builder_before(kept);
    Series series = repeat_series(repeat, place, operand);
    if (series == SERIES_STEPPED)
        return count(loop, builder, first, LLVMConstSub(second, first));
    if (series == SERIES_LISTED)
        return read_table(loop, builder, place, operand);
    if (series != SERIES_CARRIED)
        return LLVMGetOperand(kept, operand);
    LLVMValueRef phi = add_phi(loop, first);
    feed_phi(loop, phi,
             repeat_at(repeat, repeat->count - 1, (unsigned)repeat_place_of(repeat, 0, second)));
    return phi;
}

/* A counter can end the loop if it is wide enough never to meet its last value early. */
static LLVMValueRef build_goes_on(const Loop *loop) {
    for (unsigned i = 0; i < loop->counters->len; i++) {
        LLVMValueRef counter = loop->counters->pdata[i];
        int64_t step = LLVMConstIntGetSExtValue(step_of(counter));
        if (LLVMGetIntTypeWidth(LLVMTypeOf(counter)) < COUNTER_BITS &&
            LLVMTypeOf(counter) != word_type(LLVMGetBasicBlockParent(loop->body)))
            continue;
        if (step >= -G_MAXINT8 && step <= G_MAXINT8) {
            LLVMValueRef span =
                LLVMConstInt(LLVMTypeOf(counter), (uint64_t)(step * loop->repeat.count), true);
            return LLVMBuildICmp(loop->latch, LLVMIntNE, LLVMGetIncomingValue(counter, 1),
                                 LLVMConstAdd(LLVMGetIncomingValue(counter, 0), span), "");
        }
    }
    return NULL;
}

static void roll(const Repeat *repeat) {
    unsigned last = repeat->count - 1;
    LLVMValueRef after = LLVMGetNextInstruction(repeat_at(repeat, last, repeat->period - 1));
    g_auto(LLVMBuilderRef) builder = builder_before(after);
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    Loop loop = {*repeat, NULL, block_split_before(after), builder, counters};
    LLVMPositionBuilderAtEnd(builder, loop.body);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(after);
    LLVMValueRef exit = LLVMBuildBr(builder, rest);
    loop.head = block_split_before(repeat_at(repeat, 0, 0));
    LLVMPositionBuilderAtEnd(builder, loop.head);
    LLVMBuildBr(builder, loop.body);
    LLVMPositionBuilderBefore(builder, exit);

    /* Series are read from the operands as they were, so none changes until all are known. */
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    for (unsigned place = 0; place < repeat->period; place++)
        for (unsigned operand = 0; operand < operand_count(repeat_at(repeat, last, place));
             operand++)
            g_ptr_array_add(operands, roll_operand(&loop, place, operand));
    for (unsigned place = 0, next = 0; place < repeat->period; place++) {
        LLVMValueRef kept = repeat_at(repeat, last, place);
        for (unsigned operand = 0; operand < operand_count(kept); operand++)
            LLVMSetOperand(kept, operand, operands->pdata[next++]);
        for (unsigned turn = 0; turn < last; turn++)
            instruction_weaken(kept, repeat_at(repeat, turn, place));
    }
    for (unsigned i = last * repeat->period; i-- > 0;)
        LLVMInstructionEraseFromParent(repeat->first[i]);

    LLVMValueRef goes_on = build_goes_on(&loop);
    if (!goes_on) {
        count_turns(&loop, builder);
        goes_on = build_goes_on(&loop);
    }
    LLVMBuildCondBr(builder, goes_on, loop.body, rest);
    LLVMInstructionEraseFromParent(exit);
}

static bool needs_table(const Repeat *repeat) {
    for (unsigned place = 0; place < repeat->period; place++)
        for (unsigned operand = 0; operand < operand_count(repeat_at(repeat, 0, place)); operand++)
            if (repeat_series(repeat, place, operand) == SERIES_LISTED)
                return true;
    return false;
}

/* A long repeat that does not pay would be found again from each of its instructions, which takes
 * quadratic time. Only an end that needs no table could do better, so this gives its start. */
static LLVMValueRef *skip_listed(const Repeat *repeat) {
    for (unsigned end = repeat->count; end > TELLING_TURNS && end * repeat->period > LONGEST_PERIOD;
         end--) {
        Repeat turns = {repeat->first + (size_t)(end - TELLING_TURNS) * repeat->period,
                        repeat->period, TELLING_TURNS};
        if (needs_table(&turns))
            return turns.first;
    }
    return repeat->first;
}

/* `resume` has, by period, where to look next. */
static Repeat best_repeat(LLVMValueRef *first, unsigned length, LLVMValueRef **resume,
                          const uint8_t *values, const Target *target) {
    Repeat best = {first, 1, 1};
    int most = LEAST_SAVING[values[LEAST]] - 1;
    for (unsigned period = 1; period <= MIN(length / 2, LONGEST_PERIOD); period++) {
        if (resume[period] && first < resume[period])
            continue;
        Repeat repeat = repeat_find(first, length, period);
        int saving = repeat.count > 1 ? saving_of(&repeat, values[TABLES], target) : 0;
        if (saving < LEAST_SAVING[values[LEAST]])
            resume[period] = skip_listed(&repeat);
        if (saving > most) {
            most = saving;
            best = repeat;
        }
    }
    return best;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        g_autoptr(GPtrArray) body = g_ptr_array_new();
        for (LLVMValueRef at = block_first_splittable(blocks->pdata[i]);
             at && !LLVMIsATerminatorInst(at); at = LLVMGetNextInstruction(at))
            g_ptr_array_add(body, at);
        LLVMValueRef *resume[LONGEST_PERIOD + 1] = {};
        for (unsigned start = 0; start < body->len;) {
            Repeat repeat = best_repeat((LLVMValueRef *)body->pdata + start, body->len - start,
                                        resume, values, target);
            if (repeat.count > 1 && places_take(&places))
                roll(&repeat);
            start += repeat.period * repeat.count;
        }
    }
}

const Step step_roll = {"roll",
                        "Rolls repeated straight-line code into a loop",
                        {0, 8, 8},
                        .run_function = run,
                        .parameters = {{"tables"}, {"least", "1 10 24"}, PART_PARAMETER}};
