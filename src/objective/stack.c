/* A line of calls is `NAME local|global BYTES CALLEE...`, where the bytes are those that a call to
 * it takes outside its frame. Calls through pointers go by way of one function that is no real one.
 */
#include "objective/stack.h"

#include <stdlib.h>
#include <string.h>

enum { NAME, LINKAGE, BYTES, FIRST_CALLEE };

/* No escaped name is like this. */
#define POINTER "%pointer"

typedef struct Node Node;
struct Node {
    char *name;
    double bytes;
    GPtrArray *callees;
    unsigned next; /* Among them, while it is being visited. */
    enum { UNSEEN, OPEN, DONE } state;
    const Node *deepest; /* Callee. */
    double depth;
};

struct Chains {
    GTree *nodes; /* By name; a local function's is followed by its unit's number. */
    unsigned units;
};

static void add_name(GString *text, LLVMValueRef function) {
    g_autofree char *name = word_escape(value_name(function) + (*value_name(function) == '\1'));
    g_string_append_printf(text, "%s ", name);
}

static void list_callees(LLVMValueRef function, GString *text) {
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (call, block) {
            LLVMValueRef callee =
                LLVMIsACallInst(call) || LLVMIsAInvokeInst(call) ? LLVMGetCalledValue(call) : NULL;
            if (LLVMIsAGlobalValue(callee))
                add_name(text, callee);
            else if (call_is_indirect(call))
                g_string_append(text, POINTER " ");
        }
    }
}

char *stack_list_calls(LLVMModuleRef module) {
    GString *text = g_string_new(POINTER " global 0 ");
    FOR_EACH_FUNCTION (function, module)
        if (function_has_address(function))
            add_name(text, function);
    FOR_EACH_ALIAS (alias, module) {
        add_name(g_string_append_c(text, '\n'), alias);
        add_name(g_string_append(text, global_is_local(alias) ? "local 0 " : "global 0 "),
                 LLVMAliasGetAliasee(alias));
    }
    const char *triple = LLVMGetTarget(module);
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        add_name(g_string_append_c(text, '\n'), function);
        g_string_append_printf(text, "%s %u ", global_is_local(function) ? "local" : "global",
                               word_matches(triple, "x86_64* i386* i486* i586* i686*")
                                   ? LLVMGetIntTypeWidth(word_type(function)) / CHAR_BIT
                                   : 0);
        list_callees(function, text);
    }
    return g_string_free(text, false);
}

static void node_free(void *data) {
    Node *node = data;
    g_free(node->name);
    g_ptr_array_unref(node->callees);
    g_free(node);
}

Chains *chains_new(void) {
    return g_memdup2(&(Chains){tree_of_names_new(node_free)}, sizeof(Chains));
}

void chains_free(Chains *chains) {
    g_tree_unref(chains->nodes);
    g_free(chains);
}

static Node *find_node(Chains *chains, const char *name, bool is_local) {
    g_autofree char *local = g_strdup_printf("%s %u", name, chains->units);
    const char *key = is_local || g_tree_lookup(chains->nodes, local) ? local : name;
    if (!g_tree_lookup(chains->nodes, key))
        g_tree_insert(chains->nodes, g_strdup(key),
                      g_memdup2(&(Node){g_strdup(name), 0, g_ptr_array_new()}, sizeof(Node)));
    return g_tree_lookup(chains->nodes, key);
}

/* Each line is `FILE:LINE:NAME`, the bytes and a remark, with tabs between. */
static GTree *read_frames(const char *frames) {
    GTree *sizes = scores_new();
    g_auto(GStrv) lines = g_strsplit(frames, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields =
            g_regex_split_simple(".*:([^:\t]*)\t([0-9]+)\t.*", *line, G_REGEX_RAW, 0);
        g_autofree char *name = g_strv_length(fields) > 2 ? word_escape(fields[1]) : NULL;
        if (name)
            scores_put(sizes, name, g_ascii_strtod(fields[2], NULL));
    }
    return sizes;
}

void chains_add_unit(Chains *chains, const char *calls, const char *frames) {
    g_autoptr(GTree) sizes = read_frames(frames);
    g_auto(GStrv) lines = g_strsplit(calls, "\n", -1);
    chains->units++;
    for (char **line = lines; *line; line++) {
        g_autoptr(Words) split = words_split(*line);
        const char *const *words = words_of(split);
        Node *node = find_node(chains, words[NAME], g_str_equal(words[LINKAGE], "local"));
        node->bytes =
            MAX(node->bytes, g_ascii_strtod(words[BYTES], NULL) + scores_get(sizes, words[NAME]));
    }
    for (char **line = lines; *line; line++) {
        g_autoptr(Words) words = words_split(*line);
        Node *node = find_node(chains, words->pdata[NAME], false);
        for (unsigned i = FIRST_CALLEE; i < words->len; i++)
            g_ptr_array_add(node->callees, find_node(chains, words->pdata[i], false));
    }
}

static const Node *deeper(const Node *best, const Node *other) {
    return other->state == DONE && (!best || other->depth > best->depth) ? other : best;
}

static void visit(Node *root) {
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    for (g_ptr_array_add(path, root); root->state != DONE;) {
        Node *node = path->pdata[path->len - 1];
        node->state = OPEN;
        Node *callee = node->next < node->callees->len ? node->callees->pdata[node->next] : NULL;
        if (!callee) {
            node->depth = node->bytes + (node->deepest ? node->deepest->depth : 0);
            node->state = DONE;
            g_ptr_array_remove_index(path, path->len - 1);
        } else if (callee->state == UNSEEN) {
            g_ptr_array_add(path, callee);
        } else {
            node->deepest = deeper(node->deepest, callee);
            node->next++;
        }
    }
}

double chains_deepest(Chains *chains, Words *names) {
    const Node *deepest = NULL;
    /* A cycle is cut where it is entered, which should be where a run enters it. */
    visit(find_node(chains, "main", false));
    FOR_EACH_NODE (entry, chains->nodes) {
        visit(g_tree_node_value(entry));
        deepest = deeper(deepest, g_tree_node_value(entry));
    }
    for (const Node *node = deepest; names && node; node = node->deepest)
        if (!g_str_equal(node->name, POINTER))
            words_add(names, node->name);
    return deepest ? deepest->depth : 0;
}
