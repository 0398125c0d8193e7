/* One walk over each function. */
#include "ir/properties.h"

#include "ir/loop.h"
#include "support/words.h"

#include <llvm-c/Target.h>

/* Beyond this, few instruction sets have a short form for an offset or a constant. */
enum { SHORT_REACH = 127, WORD_BITS = 64 };

const char *const PROPERTY_NAMES[PROPERTY_COUNT] = {"instructions",
                                                    "functions",
                                                    "local-functions",
                                                    "inline-functions",
                                                    "arguments",
                                                    "blocks",
                                                    "joins",
                                                    "loops",
                                                    "loop-depth",
                                                    "cases",
                                                    "returned-values",
                                                    "phis",
                                                    "selects",
                                                    "calls",
                                                    "repeated-calls",
                                                    "local-calls",
                                                    "loads",
                                                    "stores",
                                                    "variables",
                                                    "fields",
                                                    "far-fields",
                                                    "subscripts",
                                                    "sums",
                                                    "products",
                                                    "bit-operations",
                                                    "casts",
                                                    "real-operations",
                                                    "large-constants",
                                                    "repeated-constants",
                                                    "most-uses",
                                                    "heat"};

static Property classify_address(LLVMValueRef address) {
    for (unsigned i = 1; i < operand_count(address); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(address, i)))
            return PROPERTY_SUBSCRIPTS;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(address))));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    bool is_field = operand_count(address) > 2 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
    uint64_t index =
        operand_count(address) > 1
            ? (uint64_t)llabs(LLVMConstIntGetSExtValue(LLVMGetOperand(address, is_field ? 2 : 1)))
            : 0;
    uint64_t offset = is_field ? LLVMOffsetOfElement(layout, type, (unsigned)index) : index;
    return offset > SHORT_REACH ? PROPERTY_FAR_FIELDS : PROPERTY_FIELDS;
}

/* PROPERTY_COUNT if it is of no kind that is counted. */
static Property classify(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
        return PROPERTY_PHIS;
    case LLVMSelect:
        return PROPERTY_SELECTS;
    case LLVMCall:
    case LLVMInvoke:
        return LLVMIsAIntrinsicInst(instruction) ? PROPERTY_COUNT : PROPERTY_CALLS;
    case LLVMLoad:
        return PROPERTY_LOADS;
    case LLVMStore:
        return PROPERTY_STORES;
    case LLVMAlloca:
        return PROPERTY_VARIABLES;
    case LLVMGetElementPtr:
        return classify_address(instruction);
    case LLVMAdd:
    case LLVMSub:
        return PROPERTY_SUMS;
    case LLVMMul:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return PROPERTY_PRODUCTS;
    default:
        return LLVMIsACastInst(instruction)                ? PROPERTY_CASTS
               : LLVMCanValueUseFastMathFlags(instruction) ? PROPERTY_REAL_OPERATIONS
               : LLVMIsABinaryOperator(instruction)        ? PROPERTY_BIT_OPERATIONS
                                                           : PROPERTY_COUNT;
    }
}

static void raise_to(double *most, double value) {
    *most = MAX(*most, value);
}

/* `uses` counts those of each value within the function. */
static void add_operands(double *of, LLVMValueRef instruction, GHashTable *uses) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(uses, value));
        g_hash_table_insert(uses, value, GUINT_TO_POINTER(before + 1));
        if (LLVMIsAConstantInt(value) && !LLVMIsAGetElementPtrInst(instruction)) {
            of[PROPERTY_LARGE_CONSTANTS] += LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= WORD_BITS &&
                                            LLVMConstIntGetZExtValue(value) > SHORT_REACH;
            of[PROPERTY_REPEATED_CONSTANTS] += before > 0;
        } else if (LLVMIsAFunction(value) && !LLVMGetIntrinsicID(value)) {
            of[PROPERTY_REPEATED_CALLS] += before > 0;
            of[PROPERTY_LOCAL_CALLS] += !LLVMIsDeclaration(value);
        } else if (LLVMIsAInstruction(value) || LLVMIsAArgument(value)) {
            raise_to(&of[PROPERTY_MOST_USES], before + 1);
        }
    }
}

static void add_block(double *of, LLVMBasicBlockRef block, GHashTable *uses) {
    FOR_EACH_INSTRUCTION (instruction, block) {
        Property kind = classify(instruction);
        of[PROPERTY_INSTRUCTIONS]++;
        if (kind != PROPERTY_COUNT)
            of[kind]++;
        add_operands(of, instruction, uses);
    }
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef result =
        LLVMIsAReturnInst(end) && operand_count(end) ? LLVMGetOperand(end, 0) : NULL;
    if (result)
        of[PROPERTY_RETURNED_VALUES] += LLVMIsAPHINode(result) ? LLVMCountIncoming(result) : 1;
    if (LLVMIsASwitchInst(end))
        of[PROPERTY_CASES] += LLVMGetNumSuccessors(end);
}

static void add_function(double *of, LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    of[PROPERTY_FUNCTIONS]++;
    of[PROPERTY_LOCAL_FUNCTIONS] += global_is_local(function);
    of[PROPERTY_INLINE_FUNCTIONS] += LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage;
    of[PROPERTY_ARGUMENTS] += LLVMCountParams(function);
    of[PROPERTY_BLOCKS] += flow->blocks->len;
    of[PROPERTY_LOOPS] += loops->all->len;
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        of[PROPERTY_JOINS] += links_count(flow->predecessors, place) > 1;
        raise_to(&of[PROPERTY_LOOP_DEPTH], loops->depths[place]);
        add_block(of, flow_block(flow, place), uses);
    }
}

Properties properties_of_function(LLVMValueRef function) {
    Properties properties = {};
    add_function(properties.of, function);
    return properties;
}

Properties properties_of_module(LLVMModuleRef module) {
    Properties properties = {};
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            add_function(properties.of, function);
    return properties;
}

/* PROPERTY_COUNT if there is none of that name. */
static Property property_find(const char *name) {
    Property property = 0;
    while (property < PROPERTY_COUNT && !g_str_equal(PROPERTY_NAMES[property], name))
        property++;
    return property;
}

char *properties_format(const Properties *properties) {
    GString *text = g_string_new(NULL);
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        if (properties->of[property] > 0)
            g_string_append_printf(text, "%s%s=%.12g", text->len ? " " : "",
                                   PROPERTY_NAMES[property], properties->of[property]);
    return g_string_free(text, false);
}

Properties properties_parse(const char *text) {
    Properties properties = {};
    g_autoptr(Words) words = words_split(text);
    for (const char *const *word = words_of(words); *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        double value = sides[1] ? g_ascii_strtod(sides[1], NULL) : 0;
        if (property_find(sides[0]) < PROPERTY_COUNT && value > 0 && value < G_MAXDOUBLE)
            properties.of[property_find(sides[0])] = value;
    }
    return properties;
}
