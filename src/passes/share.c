/* A constant that is spelled out at every use can cost more than a register. This keeps the
 * commonest ones in registers: integers, addresses, or the address of a function called often. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/step.h"

enum { CALLEES, RANK };
enum { LEAST_USES = 3 };

typedef struct {
    LLVMValueRef constant;
    GPtrArray *users;
    GArray *operands; /* For each user, unsigned. */
} Group;

static void group_free(void *data) {
    Group *group = data;
    g_ptr_array_unref(group->users);
    g_array_unref(group->operands);
    g_free(group);
}

/* Hardening makes a call through a pointer dearer or stricter than a direct one. */
static bool guards_indirect_calls(LLVMValueRef caller) {
    g_autofree char *features = attribute_value(caller, "target-features");
    return module_has_flag(LLVMGetGlobalParent(caller), "cf-protection-branch") ||
           attribute_has(caller, "branch-target-enforcement") ||
           attribute_has(caller, "speculative_load_hardening") || strstr(features, "+retpoline") ||
           strstr(features, "+lvi-cfi");
}

/* In a shared library, taking an outside function's address would end its lazy binding. */
static bool may_call_by_address(LLVMValueRef call, LLVMValueRef callee, const Target *target) {
    bool binds_lazily = g_str_equal(target->relocation, "pic") && !global_is_local(callee) &&
                        !module_has_flag(LLVMGetGlobalParent(callee), "PIE Level");
    return !binds_lazily && !LLVMGetIntrinsicID(callee) && LLVMIsACallInst(call) &&
           LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail &&
           LLVMGetFunctionCallConv(callee) == LLVMGetInstructionCallConv(call) &&
           !attribute_has(callee, "returns_twice") && !attribute_has(callee, "alwaysinline") &&
           !attribute_has(callee, "dontcall-error") && !attribute_has(callee, "dontcall-warn") &&
           !attribute_has(callee, "no_caller_saved_registers");
}

static bool may_share_value(LLVMValueRef user, unsigned operand, LLVMTypeRef word) {
    LLVMValueRef value = LLVMGetOperand(user, operand);
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_integer = LLVMIsAConstantInt(value) &&
                      (type == word || type == LLVMInt32TypeInContext(value_context(value)));
    bool is_address = type == LLVMPointerTypeInContext(value_context(value), 0) &&
                      (LLVMIsAConstantPointerNull(value) ||
                       (LLVMIsAGlobalVariable(value) && !LLVMIsThreadLocal(value)));
    LLVMValueRef callee = direct_callee(user);
    bool takes_register =
        callee ? !LLVMGetIntrinsicID(callee) && operand < LLVMGetNumArgOperands(user)
        : LLVMIsAGetElementPtrInst(user) ? operand == 0
                                         : LLVMIsAStoreInst(user) || LLVMIsASelectInst(user);
    return (is_integer || is_address) && takes_register;
}

static int compare_groups(const void *a, const void *b) {
    return (int)(*(Group *const *)b)->users->len - (int)(*(Group *const *)a)->users->len;
}

/* The commonest first. */
static GPtrArray *find_groups(LLVMValueRef function, const Flow *flow, bool callees,
                              const Target *target) {
    LLVMTypeRef word = word_type(function);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_constant = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < flow->blocks->len; i++) {
        FOR_EACH_INSTRUCTION (user, flow->blocks->pdata[i]) {
            for (unsigned operand = 0; operand < operand_count(user); operand++) {
                LLVMValueRef value = LLVMGetOperand(user, operand);
                if (callees ? operand + 1 != operand_count(user) || value != direct_callee(user) ||
                                  !may_call_by_address(user, value, target)
                            : !may_share_value(user, operand, word))
                    continue;
                Group *group = g_hash_table_lookup(by_constant, value);
                if (!group) {
                    group = g_memdup2(&(Group){value, g_ptr_array_new(),
                                               g_array_new(false, false, sizeof operand)},
                                      sizeof *group);
                    g_hash_table_insert(by_constant, value, group);
                    g_ptr_array_add(groups, group);
                }
                g_ptr_array_add(group->users, user);
                g_array_append_val(group->operands, operand);
            }
        }
    }
    g_ptr_array_sort(groups, compare_groups);
    return groups;
}

/* A call through a pointer no longer learns from the declaration how to extend its arguments. */
static void copy_extensions(LLVMValueRef callee, LLVMValueRef call) {
    static const char *const names[] = {"signext", "zeroext", "inreg"};
    for (unsigned index = 0; index <= MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(call));
         index++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            LLVMAttributeRef attribute =
                LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind(names[i]));
            if (attribute)
                LLVMAddCallSiteAttribute(call, index, attribute);
        }
    }
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    if (values[CALLEES] && guards_indirect_calls(function))
        return;
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(GPtrArray) groups = find_groups(function, flow, values[CALLEES], target);
    const Group *group = values[RANK] < groups->len ? groups->pdata[values[RANK]] : NULL;
    if (!group || group->users->len < LEAST_USES)
        return;
    g_auto(LLVMBuilderRef) builder = builder_before(flow_latest_point(flow, group->users));
    LLVMValueRef shared = build_opaque(builder, group->constant, "r");
    for (unsigned i = 0; i < group->users->len; i++) {
        if (values[CALLEES])
            copy_extensions(group->constant, group->users->pdata[i]);
        LLVMSetOperand(group->users->pdata[i], g_array_index(group->operands, unsigned, i), shared);
    }
}

const Step step_share = {"share",
                         "Keeps a common constant or callee in a register",
                         {0, 0, 20},
                         .run_function = run,
                         .families = FAMILY_X86 | FAMILY_ARM | FAMILY_RISCV,
                         .parameters = {{"callees"}, {"rank", "2 3 4"}}};
