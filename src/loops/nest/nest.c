/* The shape of a nest, and which instructions it may hold. */
#include "loops/nest/nest.h"

#include "ir/edit.h"
#include "ir/loop.h"
#include "loops/nest/domains.h"
#include "loops/nest/inputs.h"
#include "support/words.h"

enum { LONGEST_NEST = 2000, MOST_BITS = 30, WORD_BITS = 64 };

static const char LANEWISE[] =
    "llvm.fmuladd.* llvm.fma.* llvm.fabs.* llvm.sqrt.* llvm.minnum.* llvm.maxnum.* llvm.minimum.* "
    "llvm.maximum.* llvm.copysign.* llvm.smin.* llvm.smax.* llvm.umin.* llvm.umax.* llvm.abs.* "
    "llvm.sadd.sat.* llvm.uadd.sat.* llvm.ssub.sat.* llvm.usub.sat.* llvm.ctpop.* "
    "llvm.floor.* llvm.ceil.* llvm.trunc.*";
static const char IDLE[] = "llvm.assume llvm.experimental.noalias.scope.decl";

bool call_is_root(LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    return LLVMIsACallInst(call) && callee && LLVMIsDeclaration(callee) &&
           word_matches(value_name(callee), "sqrt sqrtf") && LLVMGetNumArgOperands(call) == 1 &&
           LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call) &&
           LLVMCanValueUseFastMathFlags(call) &&
           !LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("nobuiltin")) &&
           !LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("strictfp"));
}

/* To an intrinsic that takes and gives one type, and works on each lane of a vector. */
static bool call_is_lanewise(LLVMValueRef call) {
    return LLVMIsAIntrinsicInst(call) && word_matches(value_name(direct_callee(call)), LANEWISE);
}

bool nest_decline(Nest *nest, const char *reason) {
    nest->reason = nest->reason ? nest->reason : reason;
    return false;
}

const Block *nest_block(const Nest *nest, LLVMBasicBlockRef block) {
    return g_hash_table_lookup(nest->by_block, block);
}

const Block *nest_home(const Nest *nest, LLVMValueRef value) {
    return LLVMIsAInstruction(value) ? nest_block(nest, LLVMGetInstructionParent(value)) : NULL;
}

const Level *nest_level(const Nest *nest, LLVMValueRef value) {
    const Block *home = nest_home(nest, value);
    return home ? home->level : NULL;
}

unsigned nest_order(const Nest *nest, LLVMValueRef instruction) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(nest->orders, instruction));
}

const Level *nest_level_of_phi(const Nest *nest, LLVMValueRef value) {
    const Block *home = LLVMIsAPHINode(value) ? nest_home(nest, value) : NULL;
    return home && home->level->header == home->block ? home->level : NULL;
}

bool level_holds(const Level *level, const Level *inner) {
    return inner && (inner == level || level_holds(level, inner->outer));
}

unsigned level_common_depth(const Level *a, const Level *b) {
    return !a ? 0 : level_holds(a, b) ? a->depth : level_common_depth(a->outer, b);
}

static unsigned header_of(const NaturalLoop *loop) {
    return g_array_index(loop->places, unsigned, 0);
}

static const NaturalLoop *loop_headed_by(const Loops *loops, unsigned place) {
    for (unsigned i = 0; i < loops->all->len; i++)
        if (header_of(&g_array_index(loops->all, NaturalLoop, i)) == place)
            return &g_array_index(loops->all, NaturalLoop, i);
    return NULL;
}

GPtrArray *nests_list(LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    GPtrArray *headers = g_ptr_array_new();
    FOR_EACH_BLOCK (block, function) {
        const NaturalLoop *loop =
            flow_reaches(flow, block) ? loop_headed_by(loops, flow_place(flow, block)) : NULL;
        if (loop && !loop->is_innermost)
            g_ptr_array_add(headers, block);
    }
    return headers;
}

static bool find_edges(Nest *nest, const NaturalLoop *loop, Level *level) {
    const Flow *flow = nest->flow;
    unsigned exits = 0;
    FOR_EACH_LINK (from, flow->predecessors, header_of(loop))
        *(loop_holds(loop, from) ? &level->latch : &level->preheader) = flow_block(flow, from);
    for (unsigned i = 0; i < loop->places->len; i++) {
        unsigned place = g_array_index(loop->places, unsigned, i);
        FOR_EACH_LINK (next, flow->successors, place) {
            if (!loop_holds(loop, next)) {
                level->exiting = flow_block(flow, place);
                level->exit = flow_block(flow, next);
                exits += links_count(flow->predecessors, next);
            }
        }
    }
    if (loop_has_pragma(LLVMGetBasicBlockTerminator(level->latch)))
        return nest_decline(nest,
                            "a loop has a pragma, may not be unrolled, or is already vectorised");
    return (exits == 1 && !LLVMIsAPHINode(LLVMGetFirstInstruction(level->exit)) &&
            links_count(flow->predecessors, header_of(loop)) == 2 &&
            LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(level->preheader)) == 1 &&
            (level->exiting == level->header || level->exiting == level->latch)) ||
           nest_decline(nest, "a loop can end otherwise than by one test at its start or its end");
}

/* Reverse postorder, but for keeping each loop together. */
static bool add_level(Nest *nest, const Loops *loops, const NaturalLoop *loop, const Level *outer) {
    Level *level = NEW(nest->realm, Level, outer, outer ? outer->depth + 1 : 1,
                       .header = flow_block(nest->flow, header_of(loop)));
    nest->root = outer ? nest->root : level;
    nest->depth = MAX(nest->depth, level->depth);
    if (level->depth > MOST_DEPTH)
        return nest_decline(nest, "it is more than 7 loops deep");
    if (loop->places->len > LONGEST_NEST / 8)
        return nest_decline(nest, "it is too long");
    if (!find_edges(nest, loop, level))
        return false;
    for (unsigned i = 0; i < loop->places->len; i++) {
        unsigned place = g_array_index(loop->places, unsigned, i);
        const NaturalLoop *inner = i ? loop_headed_by(loops, place) : NULL;
        if (inner && !nest_block(nest, flow_block(nest->flow, place)) &&
            !add_level(nest, loops, inner, level))
            return false;
        if (nest_block(nest, flow_block(nest->flow, place)))
            continue;
        FOR_EACH_LINK (from, nest->flow->predecessors, place)
            if (i && from >= place)
                return nest_decline(nest, "it jumps into a loop");
        Block *block = NEW(nest->realm, Block, flow_block(nest->flow, place), level);
        g_ptr_array_add(nest->blocks, block);
        g_hash_table_insert(nest->by_block, block->block, block);
    }
    return true;
}

static bool is_scalar(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVoidTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
           (kind == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == 0) ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= WORD_BITS);
}

static const char *find_obstacle(const Nest *nest, LLVMValueRef instruction) {
    FOR_EACH_USE (use, instruction)
        if (!nest_home(nest, LLVMGetUser(use)))
            return "a value that it computes is used after it";
    bool is_store = LLVMIsAStoreInst(instruction);
    if (!is_scalar(LLVMTypeOf(is_store ? LLVMGetOperand(instruction, 0) : instruction)))
        return "it uses a type other than float, double and integers of up to 64 bits";
    if (is_store || LLVMIsALoadInst(instruction)) {
        if (!is_scalar(LLVMTypeOf(LLVMGetOperand(instruction, is_store))))
            return "it accesses another address space";
        return LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction)
                   ? "it has a volatile or atomic access"
                   : NULL;
    }
    if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction))
        return call_is_lanewise(instruction) || call_is_root(instruction) ||
                       (LLVMIsAIntrinsicInst(instruction) &&
                        word_matches(value_name(direct_callee(instruction)), IDLE))
                   ? NULL
                   : "it calls a function";
    return instruction_is_pure(instruction) || LLVMIsABinaryOperator(instruction) ||
                   LLVMIsAUnaryOperator(instruction) || LLVMIsAPHINode(instruction) ||
                   LLVMIsABranchInst(instruction)
               ? NULL
               : "it has a switch, or another instruction that is not arithmetic";
}

static bool admit(Nest *nest) {
    FOR_EACH_ITEM (const Block, block, nest->blocks) {
        FOR_EACH_INSTRUCTION (instruction, block->block) {
            g_hash_table_insert(nest->orders, instruction,
                                GUINT_TO_POINTER(g_hash_table_size(nest->orders) + 1));
            nest_decline(nest, find_obstacle(nest, instruction));
        }
    }
    return (g_hash_table_size(nest->orders) <= LONGEST_NEST ||
            nest_decline(nest, "it is too long")) &&
           !nest->reason;
}

Nest *nest_open(Realm *realm, LLVMBasicBlockRef header) {
    LLVMValueRef function = LLVMGetBasicBlockParent(header);
    Nest *nest =
        NEW(realm, Nest, realm, function,
            realm_adopt(realm, flow_new(function), (GDestroyNotify)flow_free),
            .blocks = realm_list(realm), .by_block = realm_table(realm),
            .orders = realm_table(realm), .inputs = realm_list(realm), .demands = realm_list(realm),
            .bits = MOST_BITS, .varying = realm_table(realm), .natures = realm_table(realm),
            .computations = realm_table(realm), .numbers = realm_table(realm),
            .conditions = realm_table(realm), .counts = realm_table(realm));
    g_autoptr(Loops) loops = loops_find(nest->flow);
    realm_renew(realm);
    if (add_level(nest, loops, loop_headed_by(loops, flow_place(nest->flow, header)), NULL) &&
        admit(nest))
        domains_find(nest);
    if (realm_is_spent(realm))
        nest->reason = "its bounds are too intricate";
    return nest;
}

static LLVMOpcode varying_opcode(const Nest *nest, LLVMValueRef value) {
    return LLVMIsAStoreInst(value) ||
                   (!LLVMIsABranchInst(value) && nature_of(nest, value) != NATURE_FIXED)
               ? opcode_of(value)
               : 0;
}

/* Fixed values are left out, since flang orders its tests of strides differently from run to run.
 */
Hash nest_hash(const Nest *nest) {
    Hash hash = nest->inputs->len;
    for (unsigned at = 0; !nest->reason && at < nest->blocks->len; at++) {
        FOR_EACH_INSTRUCTION (instruction, ((const Block *)nest->blocks->pdata[at])->block) {
            if (!varying_opcode(nest, instruction))
                continue;
            hash = hash_number(hash, opcode_of(instruction));
            for (unsigned i = 0; !LLVMIsAPHINode(instruction) && i < argument_count(instruction);
                 i++)
                hash = hash_number(hash, varying_opcode(nest, LLVMGetOperand(instruction, i)));
        }
    }
    return hash;
}
