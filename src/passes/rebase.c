/* Loads and stores have short encodings only for small offsets. Where many far fields of one object
 * are used, this makes a second base near them. With `whole`, the new base replaces the old one. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/registers.h"
#include "passes/step.h"

#include <llvm-c/Target.h>

enum { WHOLE, LOW, LEAST, PART };
enum { FARTHEST = 1 << 24, MOST_BASES = 6, MOST_ACCESSES = 2000, WORD_BITS = 64 };

/* Bytes that a new base must save, by the value of `least`. */
static const int LEAST_SAVING[] = {8, 5, 14, 24};

typedef struct {
    LLVMValueRef user;
    unsigned operand;
    int64_t offset;
    int64_t size;
} Access;

typedef struct {
    const Target *target;
    LLVMTargetDataRef layout;
    const uint8_t *values;
    const Flow *flow;
    Places places;
} Rebaser;

/* Bytes beyond the shortest encoding. */
static int cost_of(const Target *target, int64_t offset, int64_t size) {
    bool is_short = offset >= 0 && offset % size == 0 && offset < 32 * size;
    if (target->family == FAMILY_X86)
        return offset >= -128 && offset < 128 ? 0 : 3;
    if (target->family == FAMILY_RISCV)
        return is_short && size >= 4 ? 0 : offset >= -2048 && offset < 2048 ? 2 : 8;
    return is_short && size <= 4 ? 0 : offset >= -255 && offset < 4096 ? 2 : 8;
}

/* Adds what the indices amount to. False if one is not a constant, or the sum is far. */
static bool add_offset(LLVMTargetDataRef layout, LLVMValueRef gep, int64_t *offset) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int64_t sum = *offset;
    for (unsigned i = 1; i < operand_count(gep); i++) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(gep, i));
        if (!index || LLVMGetIntTypeWidth(LLVMTypeOf(index)) > WORD_BITS || !LLVMTypeIsSized(type))
            return false;
        int64_t value = LLVMConstIntGetSExtValue(index);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            sum += (int64_t)LLVMOffsetOfElement(layout, type, (unsigned)value);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)value);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || value < -FARTHEST ||
            value > FARTHEST || LLVMABISizeOfType(layout, type) > FARTHEST)
            return false;
        sum += value * (int64_t)LLVMABISizeOfType(layout, type);
    }
    if (ABS(sum) > FARTHEST)
        return false;
    *offset = sum;
    return true;
}

static bool can_be_base(LLVMValueRef base) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(base)) != 0)
        return false;
    if (LLVMIsAGlobalVariable(base))
        return !LLVMIsThreadLocal(base);
    return (LLVMIsAArgument(base) || LLVMIsAInstruction(base)) && !LLVMIsAAllocaInst(base) &&
           point_after(base);
}

/* The base of a load or store, or NULL. */
static LLVMValueRef read_access(const Rebaser *rebaser, LLVMValueRef instruction, Access *access) {
    bool stores = LLVMIsAStoreInst(instruction);
    if (!stores && !LLVMIsALoadInst(instruction))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(instruction, 0) : instruction);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return NULL;
    *access = (Access){instruction, stores, 0,
                       MAX(1, (int64_t)LLVMStoreSizeOfType(rebaser->layout, type))};
    LLVMValueRef base = LLVMGetOperand(instruction, access->operand);
    while (value_is_gep(base) && add_offset(rebaser->layout, base, &access->offset))
        base = LLVMGetOperand(base, 0);
    return can_be_base(base) ? base : NULL;
}

static int saving_of(const Rebaser *rebaser, LLVMValueRef base, const Access *access,
                     int64_t shift) {
    /* x86 spends four bytes on a global's address in every instruction. */
    bool is_spelled_out = rebaser->target->family == FAMILY_X86 && LLVMIsAGlobalVariable(base);
    return cost_of(rebaser->target, is_spelled_out ? FARTHEST : access->offset, access->size) -
           cost_of(rebaser->target, access->offset - shift, access->size);
}

static bool is_moved(const Rebaser *rebaser, int saving) {
    return saving > 0 || rebaser->values[WHOLE];
}

/* The shift that saves most is one that puts some access at the low end of the short range. */
static int best_shift(const Rebaser *rebaser, LLVMValueRef base, const GArray *accesses,
                      int64_t *best) {
    int most = 0;
    for (unsigned i = 0; i < accesses->len; i++) {
        int64_t offset = g_array_index(accesses, Access, i).offset;
        int64_t shift = rebaser->target->family == FAMILY_X86 ? MAX(offset, 0) + 128 : offset & ~3;
        shift -= shift == 128; /* One less has a short immediate. */
        int total = 0;
        for (unsigned j = 0; j < accesses->len; j++) {
            int saving = saving_of(rebaser, base, &g_array_index(accesses, Access, j), shift);
            total += is_moved(rebaser, saving) ? saving : 0;
        }
        if (total > most) {
            most = total;
            *best = shift;
        }
    }
    return most;
}

static void redirect(LLVMValueRef user, unsigned operand, LLVMValueRef base, int64_t offset) {
    g_auto(LLVMBuilderRef) builder = builder_before(user);
    LLVMSetOperand(user, operand, build_offset(builder, base, offset));
}

/* Lets the old base die: its other users work it out from the new one. */
static void retire(const Rebaser *rebaser, LLVMValueRef base, LLVMValueRef near, int64_t shift) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    FOR_EACH_USE (use, base)
        g_ptr_array_add(users, LLVMGetUser(use));
    for (unsigned i = 0; i < users->len; i++) {
        LLVMValueRef user = users->pdata[i];
        if (user == near || user == LLVMGetOperand(near, 0) || LLVMIsAPHINode(user) ||
            LLVMIsAIntrinsicInst(user) ||
            !flow_reaches(rebaser->flow, LLVMGetInstructionParent(user)))
            continue;
        for (unsigned operand = 0; operand < operand_count(user); operand++) {
            if (LLVMGetOperand(user, operand) == base)
                redirect(user, operand, near, -shift);
        }
    }
}

/* Moves the accesses that gain to a new base, and removes them from the list. */
static void add_base(const Rebaser *rebaser, LLVMValueRef base, GArray *accesses, int64_t shift) {
    g_autoptr(GArray) moved = g_array_new(false, false, sizeof(Access));
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (unsigned i = accesses->len; i-- > 0;) {
        const Access *access = &g_array_index(accesses, Access, i);
        if (is_moved(rebaser, saving_of(rebaser, base, access, shift))) {
            g_array_append_vals(moved, access, 1);
            g_ptr_array_add(users, access->user);
            g_array_remove_index(accesses, i);
        }
    }
    bool replaces = rebaser->values[WHOLE] && !LLVMIsAGlobalVariable(base);
    g_auto(LLVMBuilderRef) builder =
        builder_before(replaces ? point_after(base) : flow_latest_point(rebaser->flow, users));
    LLVMValueRef near = build_opaque(builder, build_offset(builder, base, shift),
                                     rebaser->values[LOW] ? short_registers(rebaser->target) : "r");
    for (unsigned i = 0; i < moved->len; i++) {
        const Access *access = &g_array_index(moved, Access, i);
        redirect(access->user, access->operand, near, access->offset - shift);
    }
    if (replaces)
        retire(rebaser, base, near, shift);
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    g_autoptr(Flow) flow = flow_new(function);
    Rebaser rebaser = {target,
                       LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                       values,
                       flow,
                       {values[PART]}};
    g_autoptr(GHashTable) by_base =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    for (unsigned i = 0; i < flow->blocks->len; i++) {
        FOR_EACH_INSTRUCTION (instruction, flow->blocks->pdata[i]) {
            Access access;
            LLVMValueRef base = read_access(&rebaser, instruction, &access);
            if (base && !g_hash_table_contains(by_base, base)) {
                g_hash_table_insert(by_base, base, g_array_new(false, false, sizeof(Access)));
                g_ptr_array_add(bases, base);
            }
            GArray *accesses = base ? g_hash_table_lookup(by_base, base) : NULL;
            if (accesses && accesses->len < MOST_ACCESSES)
                g_array_append_val(accesses, access);
        }
    }
    for (unsigned i = 0; i < bases->len; i++) {
        GArray *accesses = g_hash_table_lookup(by_base, bases->pdata[i]);
        int64_t shift = 0;
        for (int added = 0; added < MOST_BASES && best_shift(&rebaser, bases->pdata[i], accesses,
                                                             &shift) >= LEAST_SAVING[values[LEAST]];
             added++)
            if (places_take(&rebaser.places))
                add_base(&rebaser, bases->pdata[i], accesses, shift);
            else
                break;
    }
}

const Step step_rebase = {"rebase",
                          "Gives far fields a base of their own, for shorter offsets",
                          {0, 0, 14},
                          .run_function = run,
                          .families = FAMILY_X86 | FAMILY_ARM | FAMILY_RISCV,
                          .parameters = {{"whole"}, {"low"}, {"least", "5 14 24"}, PART_PARAMETER}};
