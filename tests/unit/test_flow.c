/* Dominators of random flow graphs, irreducible ones too, against their definition. */
#include "check.h"

#include "ir/flow.h"
#include "support/random.h"

enum { BLOCKS = 12 };

static bool reaches_avoiding(LLVMBasicBlockRef from, LLVMBasicBlockRef to, GHashTable *closed) {
    if (!g_hash_table_add(closed, from))
        return false;
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from);
    bool found = from == to;
    for (unsigned i = 0; !found && i < LLVMGetNumSuccessors(exit); i++)
        found = reaches_avoiding(LLVMGetSuccessor(exit, i), to, closed);
    return found;
}

static bool dominates(const Flow *flow, unsigned a, unsigned b) {
    g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);
    g_hash_table_add(closed, flow->blocks->pdata[a]);
    return !reaches_avoiding(flow->blocks->pdata[0], flow->blocks->pdata[b], closed);
}

static LLVMValueRef random_function(LLVMModuleRef module, GRand *random) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef bit = LLVMInt1TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(module, "", LLVMFunctionType(bit, &bit, 1, false));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    LLVMBasicBlockRef blocks[BLOCKS];
    for (unsigned i = 0; i < BLOCKS; i++)
        blocks[i] = LLVMAppendBasicBlockInContext(context, function, "");
    for (unsigned i = 0; i < BLOCKS; i++) {
        LLVMPositionBuilderAtEnd(builder, blocks[i]);
        LLVMBasicBlockRef first = blocks[1 + random_below(random, BLOCKS - 1)];
        LLVMBuildCondBr(builder, LLVMGetParam(function, 0), first,
                        blocks[1 + random_below(random, BLOCKS - 1)]);
    }
    return function;
}

TEST(each_block_gets_its_closest_strict_dominator) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    for (Hash seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        g_autoptr(Flow) flow = flow_new(random_function(module, random));
        for (unsigned place = 1; place < flow->blocks->len; place++) {
            unsigned closest = place - 1;
            while (!dominates(flow, closest, place))
                closest--;
            assert_int_equal(flow->dominators[place], closest);
            for (unsigned other = 0; other < flow->blocks->len; other++)
                assert_int_equal(place_dominates(flow, other, place),
                                 dominates(flow, other, place));
        }
    }
    LLVMContextDispose(context);
}

int main(void) {
    return RUN(cmocka_unit_test(each_block_gets_its_closest_strict_dominator));
}
