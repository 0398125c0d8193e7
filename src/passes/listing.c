/* Builds the list, and decides what may leave its function. */
#include "passes/listing.h"

#include "ir/flow.h"
#include "ir/likeness.h"

/* Keyword attributes that say how a function's code is to be compiled, not what it does. */
static const char *const SETTINGS[] = {"minsize",
                                       "optsize",
                                       "nounwind",
                                       "uwtable",
                                       "ssp",
                                       "sspstrong",
                                       "sspreq",
                                       "noredzone",
                                       "noimplicitfloat",
                                       "null_pointer_is_valid",
                                       "shadowcallstack",
                                       "speculative_load_hardening",
                                       "fn_ret_thunk_extern",
                                       NULL};

/* A function with one of these must not call anything new, or is special in a way that a part of
 * it would not be. */
static const char *const UNSHAREABLE[] = {"interrupt",
                                          "signal",
                                          "no_caller_saved_registers",
                                          "cmse_nonsecure_entry",
                                          "nooutline",
                                          "strictfp",
                                          "presplitcoroutine",
                                          "alloc-family",
                                          "dontcall-error",
                                          "dontcall-warn",
                                          "split-stack"};

GPtrArray *listing_setting(LLVMValueRef function) {
    return attributes_list(function, SETTINGS);
}

/* SME's attributes say what becomes of its mode and its matrix on entry and on return. */
static bool has_sme_state(LLVMValueRef function) {
    g_autoptr(GPtrArray) attributes = attributes_list(function, (const char *[]){NULL});
    for (unsigned i = 0, length; i < attributes->len; i++)
        if (g_str_has_prefix(LLVMGetStringAttributeKind(attributes->pdata[i], &length), "aarch64_"))
            return true;
    return false;
}

static bool may_share(LLVMValueRef function) {
    for (size_t i = 0; i < G_N_ELEMENTS(UNSHAREABLE); i++)
        if (attribute_has(function, UNSHAREABLE[i]))
            return false;
    unsigned convention = LLVMGetFunctionCallConv(function);
    return function_is_tunable(function) && !global_has_section(function) &&
           !has_sme_state(function) &&
           (convention == LLVMCCallConv || convention == LLVMFastCallConv);
}

/* A program may rely on such a call to take no stack, and another function between would. */
static bool may_be_repeating_tail_call(LLVMValueRef call, LLVMValueRef function) {
    LLVMValueRef callee = direct_callee(call);
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function) ||
        (callee && LLVMIsDeclaration(callee)))
        return false;
    for (LLVMValueRef later = call; (later = LLVMGetNextInstruction(later));)
        if (LLVMIsABranchInst(later) ? LLVMIsConditional(later)
                                     : LLVMIsACallInst(later) && !LLVMIsAIntrinsicInst(later))
            return false;
    return true;
}

static bool may_leave(LLVMValueRef instruction, LLVMValueRef function) {
    if (LLVMIsABranchInst(instruction) || LLVMIsAUnreachableInst(instruction) ||
        LLVMIsAPHINode(instruction))
        return true;
    if (LLVMIsAIntrinsicInst(instruction) && !LLVMIsAMemIntrinsic(instruction) &&
        !call_is_arithmetic(instruction))
        return false;
    if (LLVMIsACallInst(instruction) && may_be_repeating_tail_call(instruction, function))
        return false;
    return instructions_are_alike(instruction, instruction);
}

static Hash mix(Hash hash, const void *pointer) {
    return hash_number(hash, GPOINTER_TO_SIZE(pointer));
}

/* Tokens are only ever compared, so hashing addresses leaves the result independent of them. */
static Hash token_of(LLVMValueRef instruction, Hash setting) {
    Hash token =
        mix(hash_number(setting, LLVMGetInstructionOpcode(instruction)), LLVMTypeOf(instruction));
    token = mix(hash_number(token, LLVMGetICmpPredicate(instruction)), direct_callee(instruction));
    if (LLVMIsAGetElementPtrInst(instruction))
        token = mix(token, LLVMGetGEPSourceElementType(instruction));
    for (unsigned i = 0; i < operand_count(instruction); i++)
        token = mix(token, LLVMTypeOf(LLVMGetOperand(instruction, i)));
    return token | 1;
}

static int position_of(GHashTable *positions, LLVMValueRef value) {
    if (LLVMValueIsBasicBlock(value))
        value = LLVMGetFirstInstruction(LLVMValueAsBasicBlock(value));
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, value)) - 1;
}

static void describe(Listing *listing, int index, GHashTable *positions) {
    Item *item = listing_item(listing, index);
    LLVMValueRef instruction = item->instruction;
    item->first_operand = listing->operands->len;
    for (unsigned i = 0; item->token && i < operand_count(instruction); i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        Operand operand = {value, position_of(positions, value), operand_may_vary(instruction, i),
                           LLVMIsAConstant(value), LLVMValueIsBasicBlock(value)};
        g_array_append_val(listing->operands, operand);
    }
    for (unsigned i = 0; LLVMIsAPHINode(instruction) && i < LLVMCountIncoming(instruction); i++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i));
        g_array_append_vals(listing->operands, &(Operand){exit, position_of(positions, exit)}, 1);
    }
    item->operands = listing->operands->len - item->first_operand;
    item->first_use = G_MAXINT;
    FOR_EACH_USE (use, instruction) {
        int user = position_of(positions, LLVMGetUser(use));
        item->first_use = MIN(item->first_use, user);
        item->last_use = MAX(item->last_use, user);
    }
}

static void add_block(Listing *listing, LLVMBasicBlockRef block, Hash setting,
                      GHashTable *positions) {
    int edges_in = 0;
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
        edges_in++;
    FOR_EACH_INSTRUCTION (instruction, block) {
        bool ends = LLVMIsATerminatorInst(instruction);
        Item item = {instruction,
                     may_leave(instruction, LLVMGetBasicBlockParent(block))
                         ? token_of(instruction, setting)
                         : 0,
                     instruction_cost(instruction), .edges_in = edges_in,
                     .edges_out = ends ? (int)LLVMGetNumSuccessors(instruction) : 0};
        g_array_append_val(listing->items, item);
        g_hash_table_insert(positions, instruction, GUINT_TO_POINTER(listing->items->len));
        edges_in = 0;
    }
}

static void add_function(Listing *listing, LLVMValueRef function) {
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) setting = listing_setting(function);
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    int first = (int)listing->items->len;
    for (unsigned i = 0; i < blocks->len; i++)
        add_block(listing, blocks->pdata[i],
                  hash_bytes(0, (const void *)setting->pdata, setting->len * sizeof(void *)),
                  positions);
    for (int index = first; index < (int)listing->items->len; index++)
        describe(listing, index, positions);
    /* Nothing may run on into the next function. */
    listing_item(listing, (int)listing->items->len - 1)->token = 0;
}

Listing *listing_new(LLVMModuleRef module) {
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){g_array_new(false, false, sizeof(Item)),
                         g_array_new(false, false, sizeof(Operand))};
    FOR_EACH_FUNCTION (function, module)
        if (may_share(function))
            add_function(listing, function);
    return listing;
}

void listing_free(Listing *listing) {
    g_array_unref(listing->items);
    g_array_unref(listing->operands);
    g_free(listing);
}
