/* A load or a division is done ahead only for sizes with which the nest would do it. Otherwise its
 * value does not matter, and is 0. */
#include "loops/code/entrance.h"

#include "ir/edit.h"
#include "loops/nest/ahead.h"
#include "loops/nest/inputs.h"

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

static LLVMValueRef copy_sharing(const Hoisting *hoisting, LLVMValueRef value, GHashTable *made);

static LLVMValueRef duplicate(const Hoisting *hoisting, LLVMValueRef instruction,
                              GHashTable *made) {
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < argument_count(instruction); i++)
        LLVMSetOperand(copy, i, copy_sharing(hoisting, LLVMGetOperand(instruction, i), made));
    LLVMInsertIntoBuilder(hoisting->entrance->code.builder, copy);
    g_hash_table_insert(made, instruction, copy);
    return copy;
}

static LLVMValueRef copy_sharing(const Hoisting *hoisting, LLVMValueRef value, GHashTable *made) {
    if (!nest_home(hoisting->nest, value))
        return value;
    if (!value_may_trap(value))
        return g_hash_table_contains(made, value) ? g_hash_table_lookup(made, value)
                                                  : duplicate(hoisting, value, made);
    unsigned index = find_hoisted(hoisting, value);
    return index < hoisting->copies->len ? hoisting->copies->pdata[index]
                                         : LLVMConstNull(LLVMTypeOf(value));
}

static LLVMValueRef copy_of(const Hoisting *hoisting, LLVMValueRef value) {
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    return copy_sharing(hoisting, value, made);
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

/* With sizes for which that cannot be told, the original loops run. */
static LLVMValueRef is_reached(const Hoisting *hoisting, LLVMValueRef instruction) {
    Code code = hoisting->entrance->code;
    Set reach = ahead_reach(hoisting->nest, instruction),
        breaches = ahead_breaches(hoisting->nest, instruction);
    uint64_t symbols = set_symbols(reach) | set_symbols(breaches);
    int64_t limit = nest_limit(hoisting->nest);
    LLVMValueRef is_known = truth_constant(&code, set_is_plain(reach));
    FOR_EACH_ITEM (const Input, input, hoisting->nest->inputs) {
        if (!input->symbol || !(symbols >> input->symbol & 1))
            continue;
        LLVMValueRef size = value_of_input(hoisting, input);
        code_require(&code,
                     LLVMBuildICmp(code.builder, LLVMIntULE, size,
                                   index_value(&code, index_constant(limit)), ""),
                     hoisting->entrance->original);
        code.sizes[input->symbol - FIRST_SIZE] = index_of(size, 0, (double)limit);
    }
    is_known = truth_and(&code, is_known,
                         truth_not(&code, box_satisfies(&code, &(Box){}, set_condition(breaches))));
    LLVMValueRef is_so = box_satisfies(&code, &(Box){}, set_condition(reach));
    code_require(&code,
                 realm_is_spent(hoisting->nest->realm) ? truth_constant(&code, false) : is_known,
                 hoisting->entrance->original);
    return is_so;
}

/* A stale operand must not make it trap. */
static void require_divisible(const Hoisting *hoisting, LLVMValueRef division) {
    const Code *code = &hoisting->entrance->code;
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] =
            LLVMBuildFreeze(code->builder, copy_of(hoisting, LLVMGetOperand(division, i)), "");
    LLVMValueRef negates = LLVMBuildICmp(code->builder, LLVMIntEQ, operands[1],
                                         LLVMConstAllOnes(LLVMTypeOf(division)), "");
    LLVMValueRef may_overflow =
        truth_and(code, negates,
                  LLVMBuildICmp(code->builder, LLVMIntEQ, operands[0],
                                LLVMBuildNeg(code->builder, operands[0], ""), ""));
    LLVMValueRef has_divisor = LLVMBuildIsNotNull(code->builder, operands[1], "");
    code_require(code, truth_and(code, has_divisor, truth_not(code, may_overflow)),
                 hoisting->entrance->original);
}

static void hoist(const Hoisting *hoisting, LLVMValueRef instruction) {
    const Code *code = &hoisting->entrance->code;
    LLVMValueRef slot = code_slot(code, LLVMTypeOf(instruction));
    LLVMBuildStore(code->builder, copy_of(hoisting, instruction), slot);
    WHEN (code, is_reached(hoisting, instruction)) {
        g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
        if (!LLVMIsALoadInst(instruction))
            require_divisible(hoisting, instruction);
        LLVMBuildStore(code->builder, duplicate(hoisting, instruction, made), slot);
    }
    unsigned index = find_hoisted(hoisting, instruction);
    if (index == hoisting->originals->len) {
        g_ptr_array_add(hoisting->originals, instruction);
        g_ptr_array_add(hoisting->copies, NULL);
    }
    hoisting->copies->pdata[index] =
        LLVMBuildLoad2(code->builder, LLVMTypeOf(instruction), slot, "");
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
        nest->root->preheader, nest->root->exit);
    LLVMPositionBuilderAtEnd(builder, block_split_before(jump));
    Hoisting hoisting = {nest, entrance, realm_list(realm), realm_list(realm)};
    realm_renew(realm);
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (instruction, block->block)
            if (is_done_ahead(nest, instruction))
                hoist(&hoisting, instruction);

    for (unsigned i = 0; i < hoisting.originals->len; i++) {
        LLVMValueRef load = LLVMIsALoadInst(hoisting.originals->pdata[i]),
                     pointer = load ? LLVMGetOperand(load, 0) : NULL;
        if (load)
            g_array_append_vals(
                entrance->watches,
                &(Watch){pointer_origin(pointer), copy_of(&hoisting, pointer), access_bytes(load)},
                1);
    }
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        entrance->inputs[input->number] = value_of_input(&hoisting, input);
    entrance_take_sizes(entrance, nest);
    return entrance;
}
