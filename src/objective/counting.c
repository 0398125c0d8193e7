/* A block adds its price as it begins. One that calls nothing, and whose successors have no other
 * way in, leaves that to them, which saves about half of the additions. */
#include "objective/counting.h"

#include "ir/edit.h"
#include "objective/risc.h"

static LLVMValueRef number(Counter counter, uint64_t value) {
    return LLVMConstInt(counter.type, value, false);
}

/* What a block owes: to add itself, and on each edge into it. */
typedef struct {
    uint64_t own;
    bool passes_on;
} Debt;

static bool may_pass_on(const Flow *flow, unsigned place) {
    FOR_EACH_LINK (next, flow->successors, place)
        if (links_count(flow->predecessors, next) > 1)
            return false;
    FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place))
        if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
            return false;
    return block_is_redirectable(flow_block(flow, place));
}

/* The moves on an edge go to whichever end has no other edge; else they are left in `moves`. */
static Debt *find_debts(const Flow *flow, unsigned *moves) {
    Debt *debts = g_new0(Debt, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        Debt *debt = &debts[place];
        debt->own += risc_block(flow_block(flow, place));
        debt->passes_on = may_pass_on(flow, place);
        FOR_EACH_LINK (next, flow->successors, place) {
            unsigned price = risc_edge(flow, place, next);
            if (links_count(flow->predecessors, next) == 1)
                debts[next].own = price + (debt->passes_on ? debt->own : 0);
            else if (links_count(flow->successors, place) == 1)
                debt->own += price;
            else
                moves[next_at] = price;
        }
    }
    return debts;
}

static unsigned moves_on(const Flow *flow, const unsigned *moves, unsigned from, unsigned to) {
    FOR_EACH_LINK (next, flow->successors, from)
        if (next == to)
            return moves[next_at];
    return 0;
}

static LLVMValueRef amount_for(const Flow *flow, Counter counter, const unsigned *moves,
                               unsigned place, uint64_t own) {
    bool varies = false;
    FOR_EACH_LINK (from, flow->predecessors, place)
        varies |= moves_on(flow, moves, from, place) > 0;
    if (!varies)
        return own ? number(counter, own) : NULL;
    LLVMValueRef phi = phi_new(flow_block(flow, place), counter.type);
    FOR_EACH_LINK (from, flow->predecessors, place)
        phi_add(phi, number(counter, own + moves_on(flow, moves, from, place)),
                flow_block(flow, from));
    return phi;
}

static void count_calls(LLVMBasicBlockRef block, Counter counter) {
    FOR_EACH_INSTRUCTION (call, block) {
        if (!risc_bulk(call))
            continue;
        g_auto(LLVMBuilderRef) builder = builder_before(call);
        LLVMValueRef bytes =
            LLVMBuildIntCast2(builder, LLVMGetOperand(call, RISC_LENGTH), counter.type, false, "");
        LLVMValueRef words =
            LLVMBuildUDiv(builder, LLVMBuildAdd(builder, bytes, number(counter, RISC_WORD - 1), ""),
                          number(counter, RISC_WORD), "");
        counter_add(builder, counter,
                    LLVMBuildMul(builder, words, number(counter, risc_bulk(call)), ""));
    }
}

static void count_function(LLVMValueRef function, Counter counter) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autofree unsigned *moves = g_new0(unsigned, flow->successors.starts[flow->blocks->len] + 1);
    g_autofree Debt *debts = find_debts(flow, moves);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        LLVMValueRef amount =
            amount_for(flow, counter, moves, place, debts[place].passes_on ? 0 : debts[place].own);
        count_calls(flow_block(flow, place), counter);
        if (amount) {
            g_auto(LLVMBuilderRef) builder = builder_before(block_body(flow_block(flow, place)));
            counter_add(builder, counter, amount);
        }
    }
}

Words *counting_add(LLVMModuleRef module, Counting counting) {
    g_autoptr(GPtrArray) functions = counters_prepare(module);
    LLVMValueRef counters = counters_new(module, functions->len + 1);
    LLVMTypeRef type = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    Words *names = words_new();
    for (unsigned i = 0; i < functions->len; i++) {
        LLVMValueRef slot = LLVMConstInt(type, i + 1, false);
        words_add(names, value_name(functions->pdata[i]));
        count_function(functions->pdata[i], (Counter){LLVMConstGEP2(type, counters, &slot, 1), type,
                                                      counting.is_atomic});
    }
    counters_map(module, counting);
    return names;
}
