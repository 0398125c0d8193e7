/* The machine is like the papers' ILOC: scalar, with unlimited registers and immediates, and one
 * operation for each instruction. */
#include "objective/risc.h"

#include "ir/phi.h"
#include "support/words.h"

#include <llvm-c/Target.h>

/* A bounds check and a jump through a table. */
enum { TABLE_SWITCH = 4 };

static const char NO_CODE[] =
    "llvm.lifetime.* llvm.assume llvm.expect.* llvm.experimental.noalias.* llvm.invariant.* "
    "llvm.launder.* llvm.strip.* llvm.donothing llvm.sideeffect llvm.fake.use";

static uint64_t size_of(LLVMValueRef instruction, LLVMTypeRef type) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), type);
}

static unsigned scalars_in(LLVMTypeRef type) {
    unsigned count = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
    case LLVMScalableVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind:
        return (unsigned)LLVMGetArrayLength2(type) * scalars_in(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            count += scalars_in(LLVMStructGetTypeAtIndex(type, i));
        return count;
    default:
        return 1;
    }
}

static bool is_only_accessed(LLVMValueRef address) {
    FOR_EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) &&
            !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address))
            return false;
    }
    return true;
}

/* Loads and stores take a register and a constant offset. */
static unsigned price_address(LLVMValueRef address) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    unsigned price = 0;
    bool has_offset = false;
    for (unsigned i = 1; i < operand_count(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind)
            type = LLVMStructGetTypeAtIndex(
                type, LLVMIsAConstantInt(index) ? (unsigned)LLVMConstIntGetZExtValue(index) : 0);
        else if (i > 1)
            type = LLVMGetElementType(type);
        if (LLVMIsAConstant(index))
            has_offset |= !LLVMIsNull(index);
        else
            price +=
                LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || size_of(address, type) != 1
                    ? 2
                    : 1;
    }
    return price + (has_offset && !is_only_accessed(address));
}

static unsigned price_of_word(LLVMValueRef instruction) {
    if (!LLVMIsAMemIntrinsic(instruction))
        return 0;
    return LLVMIsAMemSetInst(instruction) ? 1 : 2;
}

unsigned risc_bulk(LLVMValueRef instruction) {
    unsigned price = price_of_word(instruction);
    return price && !LLVMIsAConstantInt(LLVMGetOperand(instruction, RISC_LENGTH)) ? price : 0;
}

static unsigned price_call(LLVMValueRef call) {
    if (!LLVMIsAIntrinsicInst(call) || risc_bulk(call))
        return 1 + LLVMGetNumArgOperands(call);
    if (price_of_word(call))
        return price_of_word(call) *
               (unsigned)((LLVMConstIntGetZExtValue(LLVMGetOperand(call, RISC_LENGTH)) + RISC_WORD -
                           1) /
                          RISC_WORD);
    const char *name = value_name(LLVMGetCalledValue(call));
    if (word_matches(name, NO_CODE))
        return 0;
    unsigned lanes = 1;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        lanes = MAX(lanes, scalars_in(LLVMTypeOf(LLVMGetOperand(call, i))));
    return word_matches(name, "llvm.fmuladd.*") ? 2 * lanes : lanes;
}

static unsigned price(LLVMValueRef instruction) {
    unsigned lanes = scalars_in(LLVMTypeOf(instruction));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMUnreachable:
    case LLVMLandingPad:
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return 0;
    case LLVMGetElementPtr:
        return lanes * price_address(instruction);
    case LLVMStore:
        return scalars_in(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    case LLVMSwitch:
        return CLAMP(2 * (LLVMGetNumSuccessors(instruction) - 1), 1, TABLE_SWITCH);
    case LLVMCall:
    case LLVMInvoke:
        return price_call(instruction);
    default:
        return lanes;
    }
}

unsigned risc_block(LLVMBasicBlockRef block) {
    unsigned total = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        total += price(instruction);
    return total;
}

/* Walks back from the value's uses, as far as its definition. */
static bool is_live_into(const Flow *flow, LLVMValueRef value, unsigned place) {
    unsigned home =
        LLVMIsAInstruction(value) ? flow_place(flow, LLVMGetInstructionParent(value)) : 0;
    if (home == place || !place_dominates(flow, home, place))
        return false;
    g_autoptr(GArray) readings = value_readings(value);
    g_autofree bool *seen = g_new0(bool, flow->blocks->len);
    g_autofree unsigned *open = g_new(unsigned, flow->blocks->len + readings->len);
    unsigned count = 0;
    for (unsigned i = 0; i < readings->len; i++)
        if (flow_reaches(flow, g_array_index(readings, Reading, i).block))
            open[count++] = flow_place(flow, g_array_index(readings, Reading, i).block);
    while (count > 0) {
        unsigned at = open[--count];
        if (at == place)
            return true;
        FOR_EACH_LINK (from, flow->predecessors, at) {
            if (at != home && !seen[from]) {
                seen[from] = true;
                open[count++] = from;
            }
        }
    }
    return false;
}

/* A value that ends its life in one phi can have been in that phi's register all along. */
unsigned risc_edge(const Flow *flow, unsigned from, unsigned to) {
    unsigned moves = 0;
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    FOR_EACH_PHI (phi, flow_block(flow, to)) {
        LLVMValueRef value = phi_value(phi, flow_block(flow, from));
        if (value == phi || LLVMIsUndef(value))
            continue;
        bool is_variable =
            !LLVMIsAConstant(value) &&
            !(LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == flow_block(flow, to));
        if (is_variable && !g_ptr_array_find(taken, value, NULL) && !is_live_into(flow, value, to))
            g_ptr_array_add(taken, value);
        else
            moves += scalars_in(LLVMTypeOf(phi));
    }
    return moves;
}
