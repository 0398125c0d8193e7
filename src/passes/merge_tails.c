/* Cross-jumping that allows differences. Blocks that end alike and go to the same place, such as
 * error paths that differ only in their message, share one copy of that end, with phis for the
 * operands that differ. The back end merges only ends that are identical. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/likeness.h"
#include "passes/part.h"
#include "passes/step.h"

enum { LEAST, PART };
enum { LONGEST_TAIL = 24, MOST_RIVALS = 64, NO_MATCH = -1000 };

/* Instructions that each block must save, by the value of `least`. */
static const int LEAST_SAVING[] = {2, 1, 3, 5};

/* A block's last instructions, backwards, without its terminator. */
typedef struct {
    LLVMBasicBlockRef block;
    LLVMBasicBlockRef successor; /* NULL if the block ends in `unreachable`. */
    LLVMValueRef instructions[LONGEST_TAIL];
    unsigned length;
} Tail;

/* A block that enters a loop dominates it, so its values can be used there without a phi. */
static bool is_used_beyond(LLVMValueRef value, const Tail *tail) {
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) !=
            (LLVMIsAPHINode(user) ? tail->successor : tail->block))
            return true;
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value &&
                LLVMGetIncomingBlock(user, i) != tail->block)
                return true;
    }
    return false;
}

static bool read_tail(LLVMBasicBlockRef block, Tail *tail) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    bool jumps = instruction_is_jump(exit);
    *tail = (Tail){block, jumps ? LLVMGetSuccessor(exit, 0) : NULL};
    for (LLVMValueRef at = LLVMGetPreviousInstruction(exit);
         at && !LLVMIsAPHINode(at) && tail->length < LONGEST_TAIL && !is_used_beyond(at, tail);
         at = LLVMGetPreviousInstruction(at))
        tail->instructions[tail->length++] = at;
    return (jumps || LLVMIsAUnreachableInst(exit)) && tail->length > 0 && tail->successor != block;
}

/* The value's place among the last `length` instructions, or -1. */
static int place_in(const Tail *tail, unsigned length, LLVMValueRef value) {
    for (unsigned i = 0; i < length; i++)
        if (tail->instructions[i] == value)
            return (int)i;
    return -1;
}

typedef enum { SAME, DIFFERENT, IRRECONCILABLE } Agreement;

typedef struct {
    const Tail *a;
    const Tail *b;
    unsigned length;
} Pair;

static Agreement compare(Pair pair, LLVMValueRef of_a, LLVMValueRef of_b) {
    int place = place_in(pair.a, pair.length, of_a);
    if (place != place_in(pair.b, pair.length, of_b))
        return IRRECONCILABLE;
    return place >= 0 || of_a == of_b ? SAME : DIFFERENT;
}

/* What the second tail saves by sharing the first's last `length` instructions, which are alike. */
static int saving_of(Pair pair) {
    int saving = pair.a->successor ? 0 : -1;
    for (unsigned i = 0; i < pair.length; i++) {
        LLVMValueRef a = pair.a->instructions[i];
        saving += instruction_cost(a);
        for (unsigned operand = 0; operand < operand_count(a); operand++) {
            Agreement agreement = compare(pair, LLVMGetOperand(a, operand),
                                          LLVMGetOperand(pair.b->instructions[i], operand));
            if (agreement == IRRECONCILABLE ||
                (agreement == DIFFERENT && !operand_may_vary(a, operand)))
                return NO_MATCH;
            saving -= agreement == DIFFERENT;
        }
    }
    for (LLVMValueRef phi = pair.a->successor ? LLVMGetFirstInstruction(pair.a->successor) : NULL;
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        Agreement agreement =
            compare(pair, phi_value(phi, pair.a->block), phi_value(phi, pair.b->block));
        if (agreement == IRRECONCILABLE)
            return NO_MATCH;
        saving -= agreement == DIFFERENT;
    }
    return saving;
}

static unsigned alike_length(const Tail *a, const Tail *b) {
    unsigned length = 0;
    while (a->successor == b->successor && length < MIN(a->length, b->length) &&
           instructions_are_alike(a->instructions[length], b->instructions[length]))
        length++;
    return length;
}

typedef struct {
    GPtrArray *tails; /* The leader first. */
    unsigned length;
    LLVMBasicBlockRef shared;
    LLVMValueRef copies[LONGEST_TAIL];
} Merge;

/* The value in the shared block that stands for `values`, one from each tail. */
static LLVMValueRef unite(const Merge *merge, LLVMValueRef *values) {
    int place = place_in(merge->tails->pdata[0], merge->length, values[0]);
    if (place >= 0)
        return merge->copies[place];
    unsigned same = 1;
    while (same < merge->tails->len && values[same] == values[0])
        same++;
    if (same == merge->tails->len)
        return values[0];
    g_auto(LLVMBuilderRef) builder = builder_before(block_body(merge->shared));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(values[0]), "");
    for (unsigned i = 0; i < merge->tails->len; i++)
        LLVMAddIncoming(phi, &values[i], &((Tail *)merge->tails->pdata[i])->block, 1);
    return phi;
}

static void copy_instruction(Merge *merge, unsigned place, LLVMValueRef *values) {
    Tail *const *tails = (Tail *const *)merge->tails->pdata;
    LLVMValueRef copy = merge->copies[place] = LLVMInstructionClone(tails[0]->instructions[place]);
    instruction_move_before(copy, LLVMGetBasicBlockTerminator(merge->shared));
    for (unsigned i = 1; i < merge->tails->len; i++)
        instruction_weaken(copy, tails[i]->instructions[place]);
    for (unsigned operand = 0; operand < operand_count(copy); operand++) {
        for (unsigned i = 0; i < merge->tails->len; i++)
            values[i] = LLVMGetOperand(tails[i]->instructions[place], operand);
        LLVMSetOperand(copy, operand, unite(merge, values));
    }
}

static void divert(const Merge *merge, const Tail *tail) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(tail->block);
    g_auto(LLVMBuilderRef) builder = builder_before(exit);
    LLVMBuildBr(builder, merge->shared);
    LLVMInstructionEraseFromParent(exit);
    for (unsigned i = 0; i < merge->length; i++)
        LLVMInstructionEraseFromParent(tail->instructions[i]);
}

static void merge_tails(Merge *merge) {
    Tail *const *tails = (Tail *const *)merge->tails->pdata;
    LLVMBasicBlockRef last = tails[merge->tails->len - 1]->block;
    LLVMBasicBlockRef successor = tails[0]->successor;
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(last);
    merge->shared = LLVMInsertBasicBlockInContext(value_context(exit), last, "");
    LLVMMoveBasicBlockAfter(merge->shared, last);
    g_auto(LLVMBuilderRef) builder = builder_before(exit);
    LLVMPositionBuilderAtEnd(builder, merge->shared);
    if (successor)
        LLVMBuildBr(builder, successor);
    else
        LLVMBuildUnreachable(builder);

    g_autofree LLVMValueRef *values = g_new0(LLVMValueRef, merge->tails->len);
    for (unsigned place = merge->length; place-- > 0;)
        copy_instruction(merge, place, values);
    for (LLVMValueRef phi = successor ? LLVMGetFirstInstruction(successor) : NULL;
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        for (unsigned i = 0; i < merge->tails->len; i++)
            values[i] = phi_value(phi, tails[i]->block);
        LLVMValueRef united = unite(merge, values);
        LLVMAddIncoming(phi, &united, &merge->shared, 1);
    }
    for (unsigned i = 0; i < merge->tails->len; i++) {
        if (successor)
            block_forget_predecessor(successor, tails[i]->block);
        divert(merge, tails[i]);
    }
}

/* The length of the leader's tail that saves most over all its rivals, or 0. */
static unsigned best_length(const Tail *leader, const GPtrArray *rivals, int least) {
    int totals[LONGEST_TAIL + 1] = {};
    unsigned best = 0;
    for (unsigned i = 0; i < rivals->len; i++) {
        for (unsigned length = alike_length(leader, rivals->pdata[i]); length > 0; length--) {
            int saving = saving_of((Pair){leader, rivals->pdata[i], length});
            totals[length] += saving >= least ? saving : 0;
        }
    }
    for (unsigned length = 1; length <= LONGEST_TAIL; length++)
        best = totals[length] > totals[best] ? length : best;
    return best;
}

static void lead(Tail *leader, const Tail *end, int least, Places *places) {
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (Tail *rival = leader + 1; rival < end && rivals->len < MOST_RIVALS; rival++)
        if (alike_length(leader, rival) > 0)
            g_ptr_array_add(rivals, rival);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Merge merge = {members, best_length(leader, rivals, least)};
    if (merge.length == 0)
        return;
    g_ptr_array_add(members, leader);
    for (unsigned i = 0; i < rivals->len; i++)
        if (alike_length(leader, rivals->pdata[i]) >= merge.length &&
            saving_of((Pair){leader, rivals->pdata[i], merge.length}) >= least)
            g_ptr_array_add(members, rivals->pdata[i]);
    if (places_take(places))
        merge_tails(&merge);
    for (unsigned i = 0; i < members->len; i++)
        ((Tail *)members->pdata[i])->length = 0;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    g_autofree Tail *tails = g_new(Tail, blocks->len);
    Tail *end = tails;
    for (unsigned i = 0; i < blocks->len; i++)
        end += read_tail(blocks->pdata[i], end);
    Places places = {values[PART]};
    for (Tail *leader = tails; leader < end; leader++)
        lead(leader, end, LEAST_SAVING[values[LEAST]], &places);
}

const Step step_merge_tails = {"merge-tails",
                               "Shares the ends of blocks that differ only in operands",
                               {0, 10, 12},
                               .run_function = run,
                               .parameters = {{"least", "1 3 5"}, PART_PARAMETER}};
