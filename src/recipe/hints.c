/* A hint joins the loop's `llvm.loop` node, which must name itself first. */
#include "recipe/hints.h"

#include "ir/choices.h"

#include <llvm-c/DebugInfo.h>

const Parameter HINTS[HINT_COUNT] = {
    {"unroll", "1 2 4 8"}, {"width", "1 2 4 8 16 32"}, {"interleave", "1 2 4"}, {"unpredictable"}};

static const char *const PROPERTIES[HINT_UNPREDICTABLE] = {
    "llvm.loop.unroll.count", "llvm.loop.vectorize.width", "llvm.loop.interleave.count"};

enum { FUNCTION = 1, NUMBER, FIRST_HINT };

bool hint_applies(HintKind kind, const Target *target) {
    return kind == HINT_UNPREDICTABLE ||
           (kind == HINT_WIDTH ? target->vectorize_loops : target->unroll_loops);
}

static GPtrArray *latches_of(const Flow *flow, const NaturalLoop *loop) {
    GPtrArray *latches = g_ptr_array_new();
    unsigned header = g_array_index(loop->places, unsigned, 0);
    FOR_EACH_LINK (from, flow->predecessors, header)
        if (place_dominates(flow, header, from))
            g_ptr_array_add(latches, LLVMGetBasicBlockTerminator(flow_block(flow, from)));
    return latches;
}

static LLVMValueRef node_of(LLVMValueRef latch) {
    return LLVMGetMetadata(latch, metadata_kind(latch, "llvm.loop"));
}

static bool is_open_to_hints(const Flow *flow, const NaturalLoop *loop) {
    g_autoptr(GPtrArray) latches = latches_of(flow, loop);
    LLVMValueRef node = node_of(latches->pdata[0]);
    for (unsigned i = 1; i < latches->len; i++)
        if (node_of(latches->pdata[i]) != node)
            return false;
    return loop->is_innermost && !loop_has_pragma(latches->pdata[0]);
}

GPtrArray *hints_list_loops(const Flow *flow, const Loops *loops) {
    GPtrArray *open = g_ptr_array_new();
    for (unsigned i = loops->all->len; i-- > 0;)
        if (is_open_to_hints(flow, &g_array_index(loops->all, NaturalLoop, i)))
            g_ptr_array_add(open, &g_array_index(loops->all, NaturalLoop, i));
    return open;
}

char *hint_name(const char *keyword, LLVMValueRef function, unsigned index) {
    g_autofree char *name = word_escape(value_name(function));
    return g_strdup_printf("%s %s %u", keyword, name, index + 1);
}

GTree *hints_new(void) {
    return tree_of_names_new(g_free);
}

void hints_set(GTree *hints, const char *name, HintKind kind, unsigned choice) {
    if (!g_tree_lookup(hints, name))
        g_tree_insert(hints, g_strdup(name), g_new0(Gene, 1));
    ((Gene *)g_tree_lookup(hints, name))->values[kind] = (uint8_t)choice;
}

bool hints_read_line(GTree *hints, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    bool is_choice = g_str_equal(words[0], HINT_CHOICE);
    bool is_valid = line->len > FIRST_HINT;
    g_autofree char *name =
        is_valid ? g_strjoin(" ", words[0], words[FUNCTION], words[NUMBER], NULL) : NULL;
    for (unsigned at = FIRST_HINT; is_valid && at < line->len; at++) {
        HintKind kind = 0;
        while (kind + 1 < HINT_COUNT && !parameter_is_named(&HINTS[kind], words[at]))
            kind++;
        is_valid = is_choice == (kind == HINT_UNPREDICTABLE) &&
                   parameter_is_named(&HINTS[kind], words[at]) &&
                   parameter_read(&HINTS[kind], words[at]);
        if (is_valid)
            hints_set(hints, name, kind, parameter_read(&HINTS[kind], words[at]));
    }
    return is_valid || fail(error, ERROR_LOCK, "expected '%s FUNCTION NUMBER %s", words[0],
                            is_choice ? "unpredictable'"
                                      : "unroll=N width=N interleave=N', with small powers of two");
}

void hint_write(const char *name, const Gene *hint, GString *text) {
    g_string_append(text, name);
    for (HintKind kind = 0; kind < HINT_COUNT; kind++)
        if (hint->values[kind])
            parameter_write(&HINTS[kind], hint->values[kind], g_string_append_c(text, ' '));
}

static void mark_loop(const GPtrArray *latches, const Gene *hint, const Target *target) {
    LLVMContextRef context = value_context(latches->pdata[0]);
    LLVMValueRef old = node_of(latches->pdata[0]);
    g_autoptr(GPtrArray) properties = g_ptr_array_new();
    g_ptr_array_add(properties, LLVMTemporaryMDNode(context, NULL, 0));
    for (unsigned i = 1; old && i < operand_count(old); i++)
        if (LLVMGetOperand(old, i))
            g_ptr_array_add(properties, LLVMValueAsMetadata(LLVMGetOperand(old, i)));
    for (HintKind kind = 0; kind < HINT_UNPREDICTABLE; kind++) {
        if (!hint->values[kind] || !hint_applies(kind, target))
            continue;
        LLVMValueRef value =
            LLVMConstInt(LLVMInt32TypeInContext(context), 1U << (hint->values[kind] - 1), false);
        LLVMMetadataRef property[] = {
            LLVMMDStringInContext2(context, PROPERTIES[kind], strlen(PROPERTIES[kind])),
            LLVMValueAsMetadata(value)};
        g_ptr_array_add(properties,
                        LLVMMDNodeInContext2(context, property, G_N_ELEMENTS(property)));
    }
    LLVMMetadataRef node =
        LLVMMDNodeInContext2(context, (LLVMMetadataRef *)properties->pdata, properties->len);
    LLVMMetadataReplaceAllUsesWith(properties->pdata[0], node);
    for (unsigned i = 0; i < latches->len; i++)
        LLVMSetMetadata(latches->pdata[i], metadata_kind(latches->pdata[i], "llvm.loop"),
                        LLVMMetadataAsValue(context, node));
}

static void mark_choices(GTree *hints, LLVMValueRef function) {
    g_autoptr(GPtrArray) choices = choices_list(function);
    LLVMContextRef context = value_context(function);
    for (unsigned i = 0; i < choices->len; i++) {
        g_autofree char *name = hint_name(HINT_CHOICE, function, i);
        if (g_tree_lookup(hints, name) && !call_is_indirect(choices->pdata[i]))
            LLVMSetMetadata(choices->pdata[i], metadata_kind(function, "unpredictable"),
                            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    }
}

void hints_apply(GTree *hints, LLVMModuleRef module, const Target *target) {
    FOR_EACH_FUNCTION (function, module) {
        if (g_tree_nnodes(hints) == 0 || !function_is_tunable(function))
            continue;
        mark_choices(hints, function);
        g_autoptr(Flow) flow = flow_new(function);
        g_autoptr(Loops) loops = loops_find(flow);
        g_autoptr(GPtrArray) open = hints_list_loops(flow, loops);
        for (unsigned i = 0; i < open->len; i++) {
            g_autofree char *name = hint_name(HINT_LOOP, function, i);
            const Gene *hint = g_tree_lookup(hints, name);
            g_autoptr(GPtrArray) latches = hint ? latches_of(flow, open->pdata[i]) : NULL;
            if (hint)
                mark_loop(latches, hint, target);
        }
    }
}
