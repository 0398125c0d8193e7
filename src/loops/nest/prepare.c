/* Nothing here rotates, unrolls or hoists, so loops stay as they were written. */
#include "loops/nest/prepare.h"

#include "ir/edit.h"
#include "ir/loop.h"
#include "ir/memory.h"
#include "loops/nest/nest.h"

static const Pipeline INLINE = {"always-inline"};
static const Pipeline CLEAN = {"lower-expect,sroa,early-cse<memssa>,simplifycfg<sink-common-insts>,"
                               "instsimplify,early-cse<memssa>,adce,simplifycfg,loop-simplify"};

/* Of a helper: its instructions before cleaning, and how deep its own calls go. */
enum { LONGEST_HELPER = 300, DEEPEST_HELPER = 5 };

static bool have_same(LLVMValueRef a, LLVMValueRef b, const char *attribute) {
    g_autofree char *first = attribute_value(a, attribute);
    g_autofree char *second = attribute_value(b, attribute);
    return g_str_equal(first, second);
}

static bool may_inline(LLVMValueRef callee, LLVMValueRef caller) {
    LLVMLinkage linkage = LLVMGetLinkage(callee);
    bool is_final = global_is_local(callee) || linkage == LLVMLinkOnceODRLinkage ||
                    linkage == LLVMWeakODRLinkage || linkage == LLVMAvailableExternallyLinkage ||
                    (linkage == LLVMExternalLinkage &&
                     !module_has_flag(LLVMGetGlobalParent(callee), "SemanticInterposition"));
    return is_final && function_is_tunable(callee) && !attribute_has(callee, "noinline") &&
           !attribute_has(callee, "strictfp") && have_same(callee, caller, "target-features") &&
           have_same(callee, caller, "denormal-fp-math") &&
           attribute_has(callee, "null_pointer_is_valid") ==
               attribute_has(caller, "null_pointer_is_valid");
}

/* Short, with no nest of its own, and calling only others like it. */
static bool is_helper(LLVMValueRef callee, LLVMValueRef caller, unsigned depth) {
    if (!callee || callee == caller || depth == DEEPEST_HELPER || !may_inline(callee, caller))
        return false;
    unsigned length = 0;
    FOR_EACH_BLOCK (block, callee) {
        FOR_EACH_INSTRUCTION (call, block)
            if (++length > LONGEST_HELPER || ((LLVMIsACallInst(call) || LLVMIsAInvokeInst(call)) &&
                                              !LLVMIsAIntrinsicInst(call) && !call_is_root(call) &&
                                              !is_helper(direct_callee(call), caller, depth + 1)))
                return false;
    }
    g_autoptr(GPtrArray) headers = nests_list(callee);
    return headers->len == 0;
}

static bool mark_helpers(LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    LLVMAttributeRef mark =
        LLVMCreateEnumAttribute(value_context(function), attribute_kind("alwaysinline"), 0);
    bool any = false;
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        FOR_EACH_INSTRUCTION (call, flow_block(flow, place)) {
            if (loops->depths[place] && is_helper(direct_callee(call), function, 0) &&
                !LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("noinline"))) {
                LLVMAddCallSiteAttribute(call, FUNCTION_INDEX, mark);
                any = true;
            }
        }
    }
    return any;
}

/* Passes read these, and a recipe may have them or not. */
static void forget_weights(LLVMValueRef function) {
    unsigned weights = metadata_kind(function, "prof"),
             unpredictable = metadata_kind(function, "unpredictable");
    LLVMGlobalEraseMetadata(function, weights);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            LLVMSetMetadata(instruction, weights, NULL);
            LLVMSetMetadata(instruction, unpredictable, NULL);
        }
    }
}

/* NULL if it depends on the iteration. */
static LLVMValueRef copy_of(LLVMValueRef value, LLVMBasicBlockRef header, GHashTable *copies) {
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != header)
        return value;
    return g_hash_table_lookup(copies, value);
}

/* A bound that the first of two nests computes in its header is shared with the second. Then it
 * would be a result of the first, so it is computed again after that. */
static void unshare_bounds(const Flow *flow, LLVMBasicBlockRef header, LLVMBasicBlockRef exit) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    LLVMValueRef place = block_body(exit);
    FOR_EACH_INSTRUCTION (instruction, header)
        if (instruction_effect(instruction).writes)
            return;
    FOR_EACH_INSTRUCTION (instruction, header) {
        bool is_fixed = instruction_is_pure(instruction) ||
                        instruction_is_plain_load(instruction) ||
                        LLVMIsABinaryOperator(instruction);
        for (unsigned i = 0; is_fixed && i < operand_count(instruction); i++)
            is_fixed = copy_of(LLVMGetOperand(instruction, i), header, copies);
        if (!is_fixed)
            continue;
        LLVMValueRef copy = LLVMInstructionClone(instruction);
        for (unsigned i = 0; i < operand_count(copy); i++)
            LLVMSetOperand(copy, i, copy_of(LLVMGetOperand(copy, i), header, copies));
        instruction_insert(copy, exit, place);
        g_hash_table_insert(copies, instruction, copy);
        g_autoptr(GArray) readings = value_readings(instruction);
        for (const Reading *reading = (const Reading *)readings->data;
             reading < (const Reading *)readings->data + readings->len; reading++)
            if (flow_reaches(flow, reading->block) && flow_dominates(flow, exit, reading->block))
                LLVMSetOperand(reading->user, reading->operand, copy);
    }
}

static void unshare_all_bounds(LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    for (const NaturalLoop *loop = (const NaturalLoop *)loops->all->data;
         loop < (const NaturalLoop *)loops->all->data + loops->all->len; loop++) {
        unsigned header = g_array_index(loop->places, unsigned, 0);
        FOR_EACH_LINK (exit, flow->successors, header)
            if (!loop_holds(loop, exit) && links_count(flow->predecessors, exit) == 1)
                unshare_bounds(flow, flow_block(flow, header), flow_block(flow, exit));
    }
}

bool nests_prepare(Machine *machine, LLVMModuleRef module, const GPtrArray *names, GError **error) {
    bool goes_on = names->len > 0;
    for (unsigned round = 0; goes_on && round < DEEPEST_HELPER; round++) {
        goes_on = false;
        for (unsigned i = 0; i < names->len; i++) {
            LLVMValueRef function = LLVMGetNamedFunction(module, names->pdata[i]);
            goes_on |= function && mark_helpers(function);
        }
        if (!machine_run(machine, module, INLINE, error))
            return false;
    }
    for (unsigned i = 0; i < names->len; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, names->pdata[i]);
        if (!function)
            continue;
        forget_weights(function);
        if (!machine_run_function(machine, function, CLEAN, error))
            return false;
        unshare_all_bounds(function);
        if (!machine_run_function(machine, function, (Pipeline){"dce"}, error))
            return false;
    }
    return true;
}
