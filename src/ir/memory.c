/* Versions are worked out once for each tag that is loaded from. */
#include "ir/memory.h"

#include "ir/edit.h"
#include "ir/likeness.h"
#include "support/words.h"

/* Loads with tags past this many count as having none. */
enum { MOST_TAGS = 64 };

static const char PURE[] = "llvm.sqrt.* llvm.abs.* llvm.copysign.* llvm.minnum.* llvm.maxnum.* "
                           "llvm.ctlz.* llvm.cttz.* llvm.ctpop.* llvm.powi.*";

bool call_is_pure(LLVMValueRef call) {
    return LLVMIsAIntrinsicInst(call) && LLVMGetNumOperandBundles(call) == 0 &&
           (call_is_arithmetic(call) || word_matches(value_name(LLVMGetCalledValue(call)), PURE));
}

static bool is_restricted(LLVMValueRef argument) {
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index++) != argument)
        continue;
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind("noalias"));
}

static LLVMValueRef tag_of(LLVMValueRef pointer) {
    while (value_is_gep(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer) ||
                   (LLVMIsAArgument(pointer) && is_restricted(pointer))
               ? pointer
               : NULL;
}

LLVMValueRef load_tag(LLVMValueRef load) {
    return tag_of(LLVMGetOperand(load, 0));
}

Effect instruction_effect(LLVMValueRef instruction) {
    static const Effect none = {};
    static const Effect unknown = {true, NULL, true};
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return instruction_is_plain_load(instruction) ? none : unknown;
    case LLVMStore:
        return LLVMGetVolatile(instruction) ||
                       LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic
                   ? unknown
                   : (Effect){true, tag_of(LLVMGetOperand(instruction, 1))};
    case LLVMCall:
        return call_is_pure(instruction) ? none : unknown;
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMFence:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMVAArg:
        return unknown;
    default:
        return none;
    }
}

/* A load or a write. */
typedef struct {
    LLVMValueRef instruction;
    unsigned place;
    Effect effect; /* For a load, only its tag. */
} Access;

static GArray *list_accesses(const Flow *flow) {
    GArray *accesses = g_array_new(false, false, sizeof(Access));
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place)) {
            Access access = {instruction, place, instruction_effect(instruction)};
            if (instruction_is_plain_load(instruction))
                access.effect.tag = load_tag(instruction);
            else if (!access.effect.writes)
                continue;
            g_array_append_val(accesses, access);
        }
    }
    return accesses;
}

/* A block whose predecessors have ever disagreed stays a version of its own. */
static bool propagate(const Flow *flow, void *const *last_writes, void **on_entry) {
    bool changed = false;
    for (unsigned place = 1; place < flow->blocks->len; place++) {
        void *own = flow_block(flow, place);
        void *met = on_entry[place] == own ? own : NULL;
        FOR_EACH_LINK (from, flow->predecessors, place) {
            void *version = last_writes[from] ? last_writes[from] : on_entry[from];
            if (version)
                met = !met || met == version ? version : own;
        }
        changed |= met != on_entry[place];
        on_entry[place] = met;
    }
    return changed;
}

static void add_versions(const Flow *flow, const GArray *accesses, LLVMValueRef tag,
                         GHashTable *versions) {
    const Access *first = (const Access *)accesses->data;
    g_autofree void **last_writes = g_new0(void *, flow->blocks->len);
    g_autofree void **current = g_new0(void *, flow->blocks->len);
    for (const Access *access = first; access < first + accesses->len; access++)
        if (effect_touches(access->effect, tag))
            last_writes[access->place] = access->instruction;
    current[0] = flow_block(flow, 0);
    while (propagate(flow, last_writes, current))
        continue;
    for (const Access *access = first; access < first + accesses->len; access++) {
        if (effect_touches(access->effect, tag))
            current[access->place] = access->instruction;
        else if (!access->effect.writes && access->effect.tag == tag)
            g_hash_table_insert(versions, access->instruction, current[access->place]);
    }
}

GHashTable *memory_versions(const Flow *flow) {
    GHashTable *versions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) accesses = list_accesses(flow);
    g_autoptr(GPtrArray) tags = g_ptr_array_new();
    for (unsigned i = 0; i < accesses->len; i++) {
        Effect *effect = &g_array_index(accesses, Access, i).effect;
        if (!effect->writes && tags->len >= MOST_TAGS && !g_ptr_array_find(tags, effect->tag, NULL))
            effect->tag = NULL;
        if (!effect->writes && !g_ptr_array_find(tags, effect->tag, NULL))
            g_ptr_array_add(tags, effect->tag);
    }
    for (unsigned i = 0; i < tags->len; i++)
        add_versions(flow, accesses, tags->pdata[i], versions);
    return versions;
}
