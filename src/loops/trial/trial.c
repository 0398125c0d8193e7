/* The original is a copy of the nest's own instructions, so it owes nothing to the model. */
#include "loops/trial/trial.h"

#include "ir/edit.h"
#include "ir/module.h"
#include "loops/code/kernel.h"
#include "loops/nest/inputs.h"
#include "loops/transform.h"

typedef struct {
    TrialKind kind;
    bool is_made;
} Making;

typedef struct {
    const Nest *nest;
    const Entrance *entrance;
    GHashTable *copies;
} Copying;

static Entrance *begin(const Nest *nest) {
    Realm *realm = nest->realm;
    LLVMContextRef context = value_context(nest->function);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    LLVMValueRef function = kernel_add_function(
        nest, "",
        LLVMFunctionType(LLVMInt1TypeInContext(context),
                         TYPES(LLVMPointerTypeInContext(context, 0)), 1, false));
    LLVMSetValueName2(function, TRIAL_FUNCTION, strlen(TRIAL_FUNCTION));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex,
                            LLVMCreateEnumAttribute(context, attribute_kind("zeroext"), 0));
    LLVMBuilderRef builder =
        realm_adopt(realm, LLVMCreateBuilderInContext(context), (GDestroyNotify)LLVMDisposeBuilder);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(context, function, "");
    Entrance *entrance =
        NEW(realm, Entrance, {builder, context},
            realm_adopt(realm, g_new0(LLVMValueRef, nest->inputs->len + 1), g_free),
            .after = LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMPositionBuilderAtEnd(builder, entrance->after);
    LLVMBuildRet(builder, truth_constant(&entrance->code, true));
    LLVMPositionBuilderAtEnd(builder, entry);
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        entrance->inputs[input->number] =
            LLVMBuildLoad2(builder, input->symbol ? word : LLVMTypeOf(input->value),
                           code_offset(&entrance->code, word, LLVMGetParam(function, 0),
                                       index_constant(input->number)),
                           "");
    entrance_take_sizes(entrance, nest);
    return entrance;
}

static const Input *input_for(const Nest *nest, LLVMValueRef value) {
    const Input *input = NULL;
    for (InputKind kind = 0;
         !input && kind <= INPUT_DATUM && nature_of(nest, value) == NATURE_FIXED; kind++)
        input = input_find(nest, (Input){value, kind});
    return input;
}

/* A fixed value is made again from the inputs, at the function's start. */
static LLVMValueRef copy_of(const Copying *copying, LLVMValueRef value) {
    LLVMBuilderRef builder = copying->entrance->code.builder;
    LLVMValueRef copy = g_hash_table_lookup(copying->copies, value);
    const Input *input = copy ? NULL : input_for(copying->nest, value);
    if (input)
        return LLVMBuildTruncOrBitCast(builder, copying->entrance->inputs[input->number],
                                       LLVMTypeOf(value), "");
    if (copy || (LLVMIsConstant(value) && opcode_of(value) != LLVMGetElementPtr))
        return copy ? copy : value;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    bool is_made_again = opcode_of(value) == LLVMGetElementPtr || LLVMIsABinaryOperator(value) ||
                         LLVMIsACastInst(value);
    for (unsigned i = 0; is_made_again && i < operand_count(value); i++)
        g_ptr_array_add(operands, copy_of(copying, LLVMGetOperand(value, i)));
    if (!is_made_again)
        return LLVMConstNull(LLVMTypeOf(value));
    if (LLVMIsConstant(value))
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands->pdata[0],
                             (LLVMValueRef *)operands->pdata + 1, operands->len - 1, "");
    copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < operands->len; i++)
        LLVMSetOperand(copy, i, operands->pdata[i]);
    LLVMInsertIntoBuilder(builder, copy);
    g_hash_table_insert(copying->copies, value, copy);
    return copy;
}

static LLVMBasicBlockRef block_copy(const Copying *copying, LLVMBasicBlockRef block) {
    return LLVMValueAsBasicBlock(
        g_hash_table_lookup(copying->copies, LLVMBasicBlockAsValue(block)));
}

static void connect(const Copying *copying, LLVMValueRef instruction, LLVMValueRef copy) {
    for (unsigned i = 0; i < argument_count(instruction); i++) {
        LLVMValueRef operand = copy_of(copying, LLVMGetOperand(instruction, i));
        if (LLVMIsAPHINode(copy))
            LLVMAddIncoming(
                copy, &operand,
                (LLVMBasicBlockRef[]){block_copy(copying, LLVMGetIncomingBlock(instruction, i))},
                1);
        else
            LLVMSetOperand(copy, i, operand);
    }
}

static bool is_copied(const Nest *nest, LLVMValueRef instruction) {
    return LLVMIsAStoreInst(instruction) || LLVMIsABranchInst(instruction) ||
           (nature_of(nest, instruction) != NATURE_FIXED &&
            LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind);
}

static void copy_original(const Nest *nest, const Entrance *entrance) {
    const Code *code = &entrance->code;
    Copying copying = {nest, entrance, realm_table(nest->realm)};
    g_hash_table_insert(copying.copies, LLVMBasicBlockAsValue(nest->root->preheader),
                        LLVMBasicBlockAsValue(LLVMGetInsertBlock(code->builder)));
    g_hash_table_insert(copying.copies, LLVMBasicBlockAsValue(nest->root->exit),
                        LLVMBasicBlockAsValue(entrance->after));
    FOR_EACH_ITEM (const Block, block, nest->blocks) {
        LLVMBasicBlockRef own = code_block(code);
        g_hash_table_insert(copying.copies, LLVMBasicBlockAsValue(block->block),
                            LLVMBasicBlockAsValue(own));
        FOR_EACH_INSTRUCTION (instruction, block->block) {
            if (!is_copied(nest, instruction))
                continue;
            LLVMValueRef copy = LLVMIsAPHINode(instruction) ? phi_new(own, LLVMTypeOf(instruction))
                                                            : LLVMInstructionClone(instruction);
            if (!LLVMIsAPHINode(copy))
                instruction_insert(copy, own, NULL);
            g_hash_table_insert(copying.copies, instruction, copy);
        }
    }
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (instruction, block->block)
            if (is_copied(nest, instruction))
                connect(&copying, instruction, g_hash_table_lookup(copying.copies, instruction));
    LLVMBuildBr(code->builder, block_copy(&copying, nest->root->header));
}

static void make(Nest *nest, const Variant *variant, const Target *target, void *data) {
    Making *making = data;
    Hardware hardware = hardware_of(nest->function, target);
    const Model *model =
        making->kind == TRIAL_ORIGINAL
            ? NULL
            : nest_model(nest, &variant->shape, making->kind == TRIAL_REASSOCIATED);
    const GPtrArray *plans = model ? plan_schedule(model, &variant->schedule, &hardware) : NULL;
    making->is_made = plans || making->kind == TRIAL_ORIGINAL;
    if (!making->is_made)
        return;
    const Entrance *entrance = begin(nest);
    if (!plans) {
        copy_original(nest, entrance);
        return;
    }
    variant_try(entrance, variant, model, plans);
    LLVMBuildRet(entrance->code.builder, truth_constant(&entrance->code, false));
}

static void keep_only_trial(LLVMModuleRef module) {
    LLVMValueRef spare = LLVMGetNamedGlobal(module, TRIAL_SPARE);
    LLVMSetModuleInlineAsm2(module, "", 0);
    FOR_EACH_GLOBAL (global, module)
        if (g_str_has_prefix(value_name(global), "llvm."))
            LLVMDeleteGlobal(global);
    if (spare) {
        LLVMSetValueName2(spare, "", 0);
        LLVMReplaceAllUsesWith(spare,
                               LLVMAddGlobal(module, LLVMGlobalGetValueType(spare), TRIAL_SPARE));
    }
}

bool trial_make(Machine *machine, LLVMModuleRef module, const Variant *variant, TrialKind kind,
                GError **error) {
    g_autoptr(GArray) variants = variants_new();
    variants_add(variants, variant);
    Making making = {kind};
    module_anonymise(module);
    if (!nests_visit(machine, module, variants, make, &making, error))
        return false;
    if (!making.is_made)
        return fail(error, ERROR_LOCK, "the schedule is not legal");
    keep_only_trial(module);
    g_autofree char *stock = g_strdup_printf("default<O%s>", machine_target(machine)->level);
    g_autofree char *passes =
        g_strconcat("internalize<preserve-gv=" TRIAL_FUNCTION ">,globaldce,",
                    kind == TRIAL_ORIGINAL
                        ? stock
                        : "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
                    NULL);
    if (!module_verify(module, error) || !kernels_finish(machine, module, error) ||
        !machine_run(machine, module, (Pipeline){passes}, error))
        return false;
    nests_release(module);
    return true;
}
