/* A recipe as lines of words. The same text goes into the lock, to workers, and into store keys. */
#include "loops/variant.h"
#include "passes/knob.h"
#include "passes/step.h"
#include "recipe/hints.h"
#include "recipe/profile.h"
#include "recipe/recipe.h"
#include "support/words.h"

bool part_read(Part part, const char *const *words, Sequence *sequence, GError **error) {
    *sequence = (Sequence){};
    for (Gene gene; *words; words++) {
        if (sequence->length == SEQUENCE_CAPACITY)
            return fail(error, ERROR_LOCK, "a line may hold at most %d steps", SEQUENCE_CAPACITY);
        if (!(part == PART_KNOBS ? knob_read : step_read)(*words, &gene, error))
            return false;
        if (part == PART_FUNCTIONS && step_at(gene.kind)->scope != SCOPE_FUNCTION)
            return fail(error, ERROR_LOCK, "step '%s' cannot run on one function", *words);
        if (part == PART_KNOBS)
            knobs_set(sequence, gene.kind, gene.values[0]);
        else
            sequence_append(sequence, gene);
    }
    return true;
}

static bool read_inlining(Recipe *recipe, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    for (Inlining inlining = INLINE_ALWAYS; inlining <= INLINE_NEVER; inlining++) {
        if ((line->len == 3 || line->len == 5) && g_str_equal(words[1], INLINING_NAMES[inlining])) {
            g_autofree char *site = g_strjoinv(" ", (char **)words + 2);
            recipe_set_inlining(recipe, site, inlining);
            return true;
        }
    }
    return fail(error, ERROR_LOCK, "expected 'inline always|never CALLEE [CALLER NUMBER]'");
}

static bool read_function(Recipe *recipe, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    g_autofree char *name = line->len >= 3 ? word_unescape(words[1]) : NULL;
    if (!name || !hash_read(words[2], &recipe_plan(recipe, name)->fingerprint) ||
        (words[3] && !g_str_equal(words[3], "=")))
        return fail(error, ERROR_LOCK, "expected 'function NAME HASH [= STEP...]'");
    if (!words[3])
        return true;
    Sequence steps;
    if (!part_read(PART_FUNCTIONS, words + 4, &steps, error))
        return false;
    recipe_set_steps(recipe, name, &steps);
    return true;
}

static bool read_spare(Recipe *recipe, const Words *line, GError **error) {
    g_autofree char *name = line->len == 2 ? word_unescape(line->pdata[1]) : NULL;
    if (name)
        recipe_spare(recipe, name);
    return name || fail(error, ERROR_LOCK, "expected 'spare FUNCTION'");
}

static bool read_line(Recipe *recipe, const char *text, GError **error) {
    g_autoptr(Words) line = words_split(text);
    if (line->len == 0)
        return true;
    const char *keyword = words_of(line)[0];
    for (Part part = 0; part < PART_COUNT; part++)
        if (g_str_equal(keyword, PART_NAMES[part]))
            return part_read(part, words_of(line) + 1, &recipe->parts[part], error);
    if (g_str_equal(keyword, "inline"))
        return read_inlining(recipe, line, error);
    if (g_str_equal(keyword, "function"))
        return read_function(recipe, line, error);
    if (g_str_equal(keyword, "spare"))
        return read_spare(recipe, line, error);
    if (word_matches(keyword, HINT_LOOP " " HINT_CHOICE))
        return hints_read_line(recipe->hints, line, error);
    if (g_str_equal(keyword, VARIANT_KEYWORD))
        return variants_read_line(recipe->nests, line, error);
    if (g_str_equal(keyword, PROFILE_KEYWORD))
        return profile_read_line(recipe->profile, line, error);
    return fail(error, ERROR_LOCK, "unknown keyword '%s'", keyword);
}

Recipe *recipe_parse(const char *text, const char *path, unsigned first_line, GError **error) {
    g_autoptr(Recipe) recipe = recipe_new();
    g_auto(GStrv) lines = g_strsplit(text_skip_mark(text), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (!read_line(recipe, lines[i], error)) {
            g_prefix_error(error, "%s:%u: ", path, first_line + i);
            return NULL;
        }
    }
    return g_steal_pointer(&recipe);
}

static void write_sequence(GString *text, Part part, const Sequence *sequence) {
    for (unsigned i = 0; i < sequence->length; i++) {
        if (text->len)
            g_string_append_c(text, ' ');
        (part == PART_KNOBS ? knob_write : step_write)(&sequence->genes[i], text);
    }
}

char *part_format(Part part, const Sequence *sequence) {
    GString *text = g_string_new(NULL);
    write_sequence(text, part, sequence);
    return g_string_free(text, false);
}

static void write_function(GString *text, const char *name, const FunctionPlan *plan) {
    g_autofree char *word = word_escape(name);
    if (plan->is_spared) {
        g_string_append_printf(text, "spare %s\n", word);
        return;
    }
    g_string_append_printf(text, "function %s " HASH_FORMAT, word, plan->fingerprint);
    if (plan->steps)
        write_sequence(g_string_append(text, " ="), PART_FUNCTIONS, plan->steps);
    g_string_append_c(text, '\n');
}

char *recipe_format(const Recipe *recipe) {
    GString *text = g_string_new(NULL);
    for (Part part = 0; part < PART_COUNT; part++) {
        write_sequence(g_string_append(text, PART_NAMES[part]), part, &recipe->parts[part]);
        g_string_append_c(text, '\n');
    }
    FOR_EACH_NODE (node, recipe->inlining)
        g_string_append_printf(text, "inline %s %s\n",
                               INLINING_NAMES[GPOINTER_TO_UINT(g_tree_node_value(node))],
                               (const char *)g_tree_node_key(node));
    FOR_EACH_NODE (node, recipe->hints) {
        hint_write(g_tree_node_key(node), g_tree_node_value(node), text);
        g_string_append_c(text, '\n');
    }
    FOR_EACH_VARIANT (variant, recipe->nests)
        variant_write(variant, text);
    FOR_EACH_NODE (node, recipe->functions)
        write_function(text, g_tree_node_key(node), g_tree_node_value(node));
    profile_write(recipe->profile, text);
    return g_string_free(text, false);
}
