/* A load or a division is done ahead only for sizes with which the nest would do it. Otherwise its
 * value does not matter, and is 0. */
#include "loops/code/entrance.h"

#include "ir/edit.h"
#include "loops/nest/inputs.h"

#include <llvm-c/Target.h>

typedef struct {
    const Nest *nest;
    Entrance *entrance;
    GPtrArray *originals, *copies; /* Of what may trap. */
} Hoisting;

/* The length of the lists if it is not there. */
static unsigned find_hoisted(const Hoisting *hoisting, LLVMValueRef value) {
    unsigned index = 0;
    while (index < hoisting->originals->len &&
           !values_are_alike(hoisting->nest, hoisting->originals->pdata[index], value))
        index++;
    return index;
}

static LLVMValueRef copy_of(const Hoisting *hoisting, LLVMValueRef value);

static LLVMValueRef duplicate(const Hoisting *hoisting, LLVMValueRef instruction) {
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < argument_count(instruction); i++)
        LLVMSetOperand(copy, i, copy_of(hoisting, LLVMGetOperand(instruction, i)));
    LLVMInsertIntoBuilder(hoisting->entrance->code.builder, copy);
    return copy;
}

static LLVMValueRef copy_of(const Hoisting *hoisting, LLVMValueRef value) {
    if (!nest_home(hoisting->nest, value))
        return value;
    if (!value_may_trap(value))
        return duplicate(hoisting, value);
    unsigned index = find_hoisted(hoisting, value);
    return index < hoisting->copies->len ? hoisting->copies->pdata[index]
                                         : LLVMConstNull(LLVMTypeOf(value));
}

static LLVMValueRef value_of_input(const Hoisting *hoisting, const Input *input) {
    const Code *code = &hoisting->entrance->code;
    LLVMValueRef value = copy_of(hoisting, input->value);
    if (input->kind != INPUT_SIZE && input->kind != INPUT_FLAG)
        return value;
    value = LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(code->builder, value, "");
    value = LLVMBuildIntCast2(code->builder, value, LLVMInt64TypeInContext(code->context),
                              input->kind == INPUT_SIZE, "");
    return input->divisor ? LLVMBuildSDiv(code->builder, value,
                                          index_value(code, index_constant(input->divisor)), "")
                          : value;
}

/* The sizes for which a block is entered, and nothing on the way there wraps. */
static Set sizes_reaching(const Nest *nest, const Block *block) {
    const Block *entry =
        block->block == block->level->header ? nest_block(nest, block->level->preheader) : block;
    Set sizes = set_shadow(entry ? entry->domain : nest->universe, 0);
    uint64_t symbols = set_symbols(sizes);
    FOR_EACH_ITEM (const Demand, demand, nest->demands) {
        Affine bound;
        if (!symbols || !polynomial_to_affine(&demand->bound, &bound))
            continue;
        Set where = demand->block ? set_and(demand->block->domain, demand->where) : demand->where;
        Set breach = set_shadow(set_where(where, affine_plus(affine_scale(-1, bound), -1)), 0);
        if (!(set_symbols(breach) & ~symbols) && set_is_plain(breach))
            sizes = set_minus(sizes, breach);
    }
    return sizes;
}

static LLVMValueRef is_reached(const Hoisting *hoisting, const Block *block) {
    Code code = hoisting->entrance->code;
    Set sizes = sizes_reaching(hoisting->nest, block);
    FOR_EACH_ITEM (const Input, input, hoisting->nest->inputs) {
        if (!input->symbol || !(set_symbols(sizes) >> input->symbol & 1))
            continue;
        Index size = index_of(value_of_input(hoisting, input), -INFINITY, INFINITY);
        code.sizes[input->symbol - FIRST_SIZE] = index_max(
            &code, index_min(&code, size, index_constant(MOST_WORK)), index_constant(-MOST_WORK));
    }
    if (!set_is_plain(sizes) || realm_is_spent(hoisting->nest->realm))
        code_require(&code, truth_constant(&code, false), hoisting->entrance->original);
    return box_satisfies(&code, &(Box){0}, set_condition(sizes));
}

static void hoist(const Hoisting *hoisting, const Block *block, LLVMValueRef instruction) {
    const Code *code = &hoisting->entrance->code;
    LLVMValueRef slot = code_slot(code, LLVMTypeOf(instruction));
    LLVMBuildStore(code->builder, copy_of(hoisting, instruction), slot);
    WHEN (code, is_reached(hoisting, block))
        LLVMBuildStore(code->builder, duplicate(hoisting, instruction), slot);
    unsigned index = find_hoisted(hoisting, instruction);
    if (index == hoisting->originals->len) {
        g_ptr_array_add(hoisting->originals, instruction);
        g_ptr_array_add(hoisting->copies, NULL);
    }
    hoisting->copies->pdata[index] =
        LLVMBuildLoad2(code->builder, LLVMTypeOf(instruction), slot, "");
}

static LLVMBasicBlockRef find_exit(const Nest *nest) {
    LLVMValueRef test = LLVMGetBasicBlockTerminator(nest->root->exiting);
    return LLVMGetSuccessor(test, nest_block(nest, LLVMGetSuccessor(test, 0)) != NULL);
}

void entrance_take_sizes(Entrance *entrance, const Nest *nest) {
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        if (input->symbol)
            entrance->code.sizes[input->symbol - FIRST_SIZE] =
                index_of(entrance->inputs[input->number], -INFINITY, INFINITY);
}

Entrance *entrance_open(const Nest *nest) {
    Realm *realm = nest->realm;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(nest->root->preheader);
    LLVMBuilderRef builder =
        realm_adopt(realm, builder_before(jump), (GDestroyNotify)LLVMDisposeBuilder);
    Entrance *entrance = NEW(
        realm, Entrance, {builder, value_context(jump)},
        realm_adopt(realm, g_new0(LLVMValueRef, nest->inputs->len + 1), g_free),
        realm_adopt(realm, g_array_new(false, false, sizeof(Watch)), (GDestroyNotify)g_array_unref),
        nest->root->preheader, find_exit(nest));
    LLVMPositionBuilderAtEnd(builder, block_split_before(jump));
    Hoisting hoisting = {nest, entrance, realm_list(realm), realm_list(realm)};
    realm_renew(realm);
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (instruction, block->block)
            if (value_may_trap(instruction) && nature_of(nest, instruction) == NATURE_FIXED)
                hoist(&hoisting, block, instruction);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function));
    for (unsigned i = 0; i < hoisting.originals->len; i++) {
        LLVMValueRef load = LLVMIsALoadInst(hoisting.originals->pdata[i]),
                     pointer = load ? LLVMGetOperand(load, 0) : NULL;
        if (load)
            g_array_append_vals(entrance->watches,
                                &(Watch){pointer_origin(pointer), copy_of(&hoisting, pointer),
                                         (int64_t)LLVMABISizeOfType(layout, LLVMTypeOf(load))},
                                1);
    }
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        entrance->inputs[input->number] = value_of_input(&hoisting, input);
    entrance_take_sizes(entrance, nest);
    return entrance;
}
