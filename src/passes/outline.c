/* Turns repeated regions into calls to one function. Unlike the back end's outliner, it sees
 * through different registers and constants, and takes branches and loops along. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/likeness.h"
#include "passes/regions.h"
#include "passes/step.h"

#include <llvm-c/DebugInfo.h>

enum { LEAST, FIRST_FLIP };

/* Instructions that a function must save, by the value of `least`. `flip-N` reverses the decision
 * for the Nth most rewarding of those that save at least CONSIDERED. */
static const int LEAST_SAVING[] = {12, 3, 7, 24, 48, 100000};
enum { CONSIDERED = 3 };

typedef struct {
    int place;
    unsigned operand;
} Input;

typedef struct {
    const Listing *listing;
    const Kin *kin;
    GArray *inputs; /* One use of each. */
    int outputs[MOST_OUTPUTS];
    unsigned output_count;
    Input side_exit; /* One jump to it; its place is -1 if there is none. */
    LLVMValueRef function;
    LLVMBasicBlockRef side_return;
} Outline;

static LLVMValueRef instruction_at(const Outline *outline, int region, int place) {
    return listing_item(outline->listing, outline->kin->starts[region] + place)->instruction;
}

/* Earlier outlining may have replaced a value, so this asks the instruction and not the listing. */
static LLVMValueRef input_in(const Outline *outline, int region, Input input) {
    return LLVMGetOperand(instruction_at(outline, region, input.place), input.operand);
}

static unsigned input_number(const Outline *outline, Input input) {
    for (unsigned number = 0; number < outline->inputs->len; number++) {
        int region = 0;
        while (region < outline->kin->count &&
               input_in(outline, region, input) ==
                   input_in(outline, region, g_array_index(outline->inputs, Input, number)))
            region++;
        if (region == outline->kin->count)
            return number;
    }
    g_array_append_val(outline->inputs, input);
    return outline->inputs->len - 1;
}

static const Operand *leading_operand(const Outline *outline, Input use) {
    return listing_operand(outline->listing, outline->kin->starts[0] + use.place, use.operand);
}

static bool is_side_exit(const Outline *outline, Input use) {
    return kin_exits_by(outline->kin, outline->kin->starts[0], leading_operand(outline, use));
}

static Input find_side_exit(const Listing *listing, const Kin *kin) {
    for (int place = 0; place < kin->length; place++)
        for (unsigned operand = 0;
             operand < listing_item(listing, kin->starts[0] + place)->operands; operand++)
            if (is_side_exit(&(Outline){listing, kin}, (Input){place, operand}))
                return (Input){place, operand};
    return (Input){-1};
}

static void find_ports(Outline *outline) {
    for (int place = 0; place < outline->kin->length; place++) {
        for (unsigned operand = 0; operand < operand_count(instruction_at(outline, 0, place));
             operand++) {
            if (kin_takes_input(outline->listing, outline->kin, place, operand))
                input_number(outline, (Input){place, operand});
        }
        if (kin_gives_output(outline->listing, outline->kin, place))
            outline->outputs[outline->output_count++] = place;
    }
}

/* The outputs, and then whether to take the side exit. */
static unsigned count_results(const Outline *outline) {
    return outline->output_count + (outline->side_exit.place >= 0);
}

static void declare(Outline *outline) {
    LLVMTypeRef results[MOST_OUTPUTS + 1];
    for (unsigned i = 0; i < outline->output_count; i++)
        results[i] = LLVMTypeOf(instruction_at(outline, 0, outline->outputs[i]));
    LLVMTypeRef parameters[MOST_INPUTS];
    for (unsigned i = 0; i < outline->inputs->len; i++)
        parameters[i] = LLVMTypeOf(input_in(outline, 0, g_array_index(outline->inputs, Input, i)));
    LLVMValueRef home =
        LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction_at(outline, 0, 0)));
    LLVMContextRef context = value_context(home);
    results[outline->output_count] = LLVMInt32TypeInContext(context);
    LLVMTypeRef result =
        count_results(outline) == 0 ? LLVMVoidTypeInContext(context)
        : count_results(outline) == 1
            ? results[0]
            : LLVMStructTypeInContext(context, results, count_results(outline), false);
    outline->function =
        LLVMAddFunction(LLVMGetGlobalParent(home), "outlined",
                        LLVMFunctionType(result, parameters, outline->inputs->len, false));
    LLVMSetLinkage(outline->function, LLVMInternalLinkage);
    LLVMSetUnnamedAddress(outline->function, LLVMGlobalUnnamedAddr);
    g_autoptr(GPtrArray) setting = listing_setting(home);
    for (unsigned i = 0; i < setting->len; i++)
        LLVMAddAttributeAtIndex(outline->function, FUNCTION_INDEX, setting->pdata[i]);
    attribute_set(outline->function, "noinline", "");
}

/* Only what an access says about its type stays true in another function. */
static LLVMValueRef copy_instruction(const Outline *outline, int place, LLVMBuilderRef builder) {
    LLVMValueRef original = instruction_at(outline, 0, place);
    if (LLVMIsAPHINode(original))
        return LLVMBuildPhi(builder, LLVMTypeOf(original), "");
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int region = 1; region < outline->kin->count; region++)
        instruction_weaken(copy, instruction_at(outline, region, place));
    instruction_keep_only(copy, "tbaa");
    LLVMInstructionSetDebugLoc(copy, NULL);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

/* `copies` has an entry past the last place, which stands where the return will. */
static LLVMValueRef copy_operand(const Outline *outline, LLVMValueRef *copies, Input use) {
    int start = outline->kin->starts[0];
    const Operand *operand = leading_operand(outline, use);
    if (is_side_exit(outline, use))
        return LLVMBasicBlockAsValue(outline->side_return);
    if (kin_takes_input(outline->listing, outline->kin, use.place, use.operand))
        return LLVMGetParam(outline->function, input_number(outline, use));
    if (operand->item < start)
        return operand->value;
    LLVMValueRef copy = copies[operand->item - start];
    return operand->is_block ? LLVMBasicBlockAsValue(LLVMGetInstructionParent(copy)) : copy;
}

static LLVMValueRef build_return(const Outline *outline, LLVMValueRef *results, bool by_side_exit,
                                 LLVMBuilderRef builder) {
    results[outline->output_count] =
        LLVMConstInt(LLVMInt32TypeInContext(value_context(outline->function)), by_side_exit, false);
    if (count_results(outline) == 0)
        return LLVMBuildRetVoid(builder);
    return count_results(outline) == 1
               ? LLVMBuildRet(builder, results[0])
               : LLVMBuildAggregateRet(builder, results, count_results(outline));
}

/* An output that is not at hand where a return stands cannot be needed after that exit. */
static void finish_with_return(const Outline *outline, LLVMValueRef *copies,
                               LLVMBasicBlockRef block) {
    LLVMValueRef placeholder = LLVMGetBasicBlockTerminator(block);
    g_autoptr(Flow) flow = flow_new(outline->function);
    LLVMValueRef results[MOST_OUTPUTS + 1];
    for (unsigned i = 0; i < outline->output_count; i++) {
        LLVMValueRef output = copies[outline->outputs[i]];
        results[i] = flow_dominates(flow, LLVMGetInstructionParent(output), block)
                         ? output
                         : LLVMGetPoison(LLVMTypeOf(output));
    }
    g_auto(LLVMBuilderRef) builder = builder_before(placeholder);
    build_return(outline, results, block == outline->side_return, builder);
    LLVMInstructionEraseFromParent(placeholder);
}

static void define(Outline *outline) {
    int length = outline->kin->length;
    g_assert(length > 0);
    LLVMContextRef context = value_context(outline->function);
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    g_autofree LLVMValueRef *copies = g_new0(LLVMValueRef, (unsigned)length + 1);
    for (int place = 0; place <= length; place++) {
        if (place == 0 || LLVMIsATerminatorInst(copies[place - 1]))
            LLVMPositionBuilderAtEnd(builder,
                                     LLVMAppendBasicBlockInContext(context, outline->function, ""));
        copies[place] = place < length ? copy_instruction(outline, place, builder)
                                       : LLVMBuildUnreachable(builder);
    }
    if (outline->side_exit.place >= 0) {
        outline->side_return = LLVMAppendBasicBlockInContext(context, outline->function, "");
        LLVMPositionBuilderAtEnd(builder, outline->side_return);
        LLVMBuildUnreachable(builder);
    }
    for (int place = 0; place < length; place++) {
        unsigned count = operand_count(instruction_at(outline, 0, place));
        for (unsigned operand = 0; operand < count; operand++) {
            LLVMValueRef value = copy_operand(outline, copies, (Input){place, operand});
            if (!LLVMIsAPHINode(copies[place])) {
                LLVMSetOperand(copies[place], operand, value);
                continue;
            }
            LLVMBasicBlockRef from = LLVMGetInstructionParent(
                copy_operand(outline, copies, (Input){place, count + operand}));
            LLVMAddIncoming(copies[place], &value, &from, 1);
        }
    }
    finish_with_return(outline, copies, LLVMGetInstructionParent(copies[length]));
    if (outline->side_return)
        finish_with_return(outline, copies, outline->side_return);
}

/* Debug records slide to the next instruction, and LLVM loses track of any that find none. So each
 * block gets a dead end first. */
static void erase_region(const Outline *outline, int region, LLVMBasicBlockRef last) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, last);
    for (int place = 0; place < outline->kin->length; place++)
        if (LLVMIsATerminatorInst(instruction_at(outline, region, place)))
            g_ptr_array_add(blocks,
                            LLVMGetInstructionParent(instruction_at(outline, region, place)));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(value_context(outline->function));
    for (unsigned i = 0; i < blocks->len; i++) {
        LLVMPositionBuilderAtEnd(builder, blocks->pdata[i]);
        LLVMBuildUnreachable(builder);
    }
    for (int place = 0; place < outline->kin->length; place++) {
        LLVMValueRef instruction = instruction_at(outline, region, place);
        if (LLVMGetFirstUse(instruction))
            LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
        LLVMInstructionEraseFromParent(instruction);
    }
    for (unsigned i = 0; i < blocks->len; i++)
        LLVMDeleteBasicBlock(blocks->pdata[i]);
}

/* The blocks of the region that jump to its side exit. */
static GPtrArray *side_sources(const Outline *outline, int region) {
    GPtrArray *sources = g_ptr_array_new();
    for (int place = 0; place < outline->kin->length; place++) {
        LLVMValueRef instruction = instruction_at(outline, region, place);
        for (unsigned operand = 0; operand < operand_count(instruction); operand++)
            if (is_side_exit(outline, (Input){place, operand}))
                g_ptr_array_add(sources, LLVMGetInstructionParent(instruction));
    }
    return sources;
}

static LLVMBasicBlockRef side_exit_of(const Outline *outline, int region) {
    return LLVMValueAsBasicBlock(input_in(outline, region, outline->side_exit));
}

/* One jump will take the place of all that go there, so its phis must not tell them apart. */
static bool side_exits_agree(const Outline *outline, int region) {
    g_autoptr(GPtrArray) sources = side_sources(outline, region);
    for (unsigned i = 1; i < sources->len; i++)
        FOR_EACH_PHI (phi, side_exit_of(outline, region))
            if (phi_value(phi, sources->pdata[i]) != phi_value(phi, sources->pdata[0]))
                return false;
    return true;
}

static void build_exits(const Outline *outline, int region, LLVMValueRef flag,
                        LLVMBuilderRef builder) {
    LLVMBasicBlockRef onward =
        LLVMGetInstructionParent(instruction_at(outline, region, outline->kin->length));
    if (!flag) {
        LLVMBuildBr(builder, onward);
        return;
    }
    LLVMBasicBlockRef here = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef side = side_exit_of(outline, region);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, flag, ""), onward, side);
    g_autoptr(GPtrArray) sources = side_sources(outline, region);
    FOR_EACH_PHI (phi, side)
        LLVMAddIncoming(phi, (LLVMValueRef[]){phi_value(phi, sources->pdata[0])}, &here, 1);
    for (unsigned i = 0; i < sources->len; i++)
        block_forget_predecessor(side, sources->pdata[i]);
}

static void replace_region(const Outline *outline, int region) {
    g_assert(outline->output_count <= MOST_OUTPUTS);
    LLVMValueRef first = instruction_at(outline, region, 0);
    LLVMValueRef after = instruction_at(outline, region, outline->kin->length);
    g_auto(LLVMBuilderRef) builder = builder_before(first);
    LLVMValueRef arguments[MOST_INPUTS];
    for (unsigned i = 0; i < outline->inputs->len; i++)
        arguments[i] = input_in(outline, region, g_array_index(outline->inputs, Input, i));
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(outline->function),
                                       outline->function, arguments, outline->inputs->len, "");
    LLVMValueRef results[MOST_OUTPUTS + 1] = {};
    for (unsigned i = 0; i < count_results(outline); i++)
        results[i] =
            count_results(outline) == 1 ? call : LLVMBuildExtractValue(builder, call, i, "");
    for (unsigned i = 0; i < outline->output_count; i++)
        LLVMReplaceAllUsesWith(instruction_at(outline, region, outline->outputs[i]), results[i]);
    LLVMPositionBuilderAtEnd(builder, block_split_before(first));
    LLVMBasicBlockRef last = block_split_before(after);
    build_exits(outline, region, results[outline->output_count], builder);
    erase_region(outline, region, last);
    /* The region before this one may end here. */
    listing_item(outline->listing, outline->kin->starts[region])->instruction = call;
}

static bool is_free(const Kin *kin, int start, const bool *taken) {
    return !memchr(taken + start, true, (size_t)kin->length);
}

/* Tokens only suggest that instructions are alike. */
static bool is_replaceable(const Outline *outline, int region) {
    for (int place = 0; place < outline->kin->length; place++) {
        LLVMValueRef instruction = instruction_at(outline, region, place);
        if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
            !instructions_are_alike(instruction_at(outline, 0, place), instruction))
            return false;
    }
    return side_exits_agree(outline, region);
}

/* Drops the regions that are taken or unfit, and claims the rest if they are still worth it. */
static bool claim(const Listing *listing, Kin *kin, bool *taken) {
    int listed = kin->count;
    kin->count = 0;
    for (int i = 0; i < listed; i++) {
        kin->starts[kin->count] = kin->starts[i];
        if (!is_free(kin, kin->starts[i], taken))
            continue;
        Kin pair = {kin->length, 2, {kin->starts[0], kin->starts[i]}};
        Outline trial = {listing, &pair, .side_exit = find_side_exit(listing, &pair)};
        kin->count += is_replaceable(&trial, 1);
    }
    if ((kin->saving = kin_saving(listing, kin)) < CONSIDERED)
        return false;
    for (int i = 0; i < kin->count; i++)
        memset(taken + kin->starts[i], true, (size_t)kin->length);
    return true;
}

static void run(LLVMModuleRef module, const uint8_t *values, const Target *) {
    g_autoptr(Listing) listing = listing_new(module);
    g_autoptr(GArray) found = regions_find(listing, CONSIDERED);
    g_autofree bool *taken = g_new0(bool, listing->items->len);
    for (unsigned i = 0, flip = FIRST_FLIP; i < found->len; i++) {
        Kin *kin = &g_array_index(found, Kin, i);
        if (!claim(listing, kin, taken))
            continue;
        bool is_flipped = flip < GENE_PARAMETERS && values[flip];
        flip++;
        if ((kin->saving >= LEAST_SAVING[values[LEAST]]) == is_flipped)
            continue;
        g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(Input));
        Outline outline = {listing, kin, inputs, .side_exit = find_side_exit(listing, kin)};
        find_ports(&outline);
        declare(&outline);
        define(&outline);
        for (int region = kin->count; region-- > 0;)
            replace_region(&outline, region);
    }
}

const Step step_outline = {"outline",
                           "Turns repeated regions into calls to one function",
                           {3},
                           .run_module = run,
                           .scope = SCOPE_MODULE,
                           .parameters = {{"least", "3 7 24 48 100000"},
                                          {"flip-1"},
                                          {"flip-2"},
                                          {"flip-3"},
                                          {"flip-4"},
                                          {"flip-5"},
                                          {"flip-6"},
                                          {"flip-7"},
                                          {"flip-8"},
                                          {"flip-9"},
                                          {"flip-10"},
                                          {"flip-11"},
                                          {"flip-12"},
                                          {"flip-13"}}};
