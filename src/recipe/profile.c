/* Profiles as text, and as metadata. */
#include "recipe/profile.h"

#include "ir/choices.h"
#include "ir/fingerprint.h"

enum { FUNCTION = 1, FINGERPRINT, FIRST_COUNT };

GTree *profile_new(void) {
    return tree_of_names_new(g_free);
}

void profile_put(GTree *profile, const char *function, Hash fingerprint, const uint64_t *counts,
                 unsigned length) {
    Counts *kept = g_malloc(sizeof *kept + length * sizeof *counts);
    *kept = (Counts){fingerprint, length};
    memcpy(kept->counts, counts, length * sizeof *counts);
    g_tree_insert(profile, g_strdup(function), kept);
}

bool profile_read_line(GTree *profile, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    g_autofree char *name = line->len > FIRST_COUNT ? word_unescape(words[FUNCTION]) : NULL;
    g_autofree uint64_t *counts = g_new0(uint64_t, line->len);
    Hash fingerprint = 0;
    bool is_valid = name && hash_read(words[FINGERPRINT], &fingerprint);
    for (unsigned at = FIRST_COUNT; is_valid && at < line->len; at++)
        is_valid = g_ascii_string_to_unsigned(words[at], 10, 0, G_MAXUINT64, &counts[at], NULL);
    if (is_valid)
        profile_put(profile, name, fingerprint, counts + FIRST_COUNT, line->len - FIRST_COUNT);
    return is_valid ||
           fail(error, ERROR_LOCK, "expected '" PROFILE_KEYWORD " FUNCTION HASH NUMBER...'");
}

void profile_write(GTree *profile, GString *text) {
    FOR_EACH_NODE (node, profile) {
        const Counts *counts = g_tree_node_value(node);
        g_autofree char *name = word_escape(g_tree_node_key(node));
        g_string_append_printf(text, PROFILE_KEYWORD " %s " HASH_FORMAT, name, counts->fingerprint);
        for (unsigned i = 0; i < counts->length; i++)
            g_string_append_printf(text, " %" PRIu64, counts->counts[i]);
        g_string_append_c(text, '\n');
    }
}

void profile_apply(GTree *profile, LLVMModuleRef module) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(uint64_t));
    uint64_t most_entries = 0;
    unsigned functions = 0;
    FOR_EACH_FUNCTION (function, module) {
        const Counts *counts = g_tree_lookup(profile, value_name(function));
        if (!counts || !function_is_tunable(function) ||
            counts->fingerprint != fingerprint_function(function))
            continue;
        if (counts->counts[0] == 0)
            attribute_set(function, IDLE_ATTRIBUTE, "");
        g_autoptr(GPtrArray) choices = choices_list(function);
        if (counts->counts[0] == 0 || counts->length != choices_count_ways(choices))
            continue;
        function_set_counts(function, choices, counts->counts, all);
        most_entries = MAX(most_entries, counts->counts[0]);
        functions++;
    }
    module_set_summary(module, all, most_entries, functions);
}

void profiles_share(GPtrArray *profiles) {
    g_autoptr(GHashTable) busiest = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < profiles->len; i++) {
        FOR_EACH_NODE (node, profiles->pdata[i]) {
            const Counts *known = g_hash_table_lookup(busiest, g_tree_node_key(node));
            if (((const Counts *)g_tree_node_value(node))->counts[0] >
                (known ? known->counts[0] : 0))
                g_hash_table_insert(busiest, g_tree_node_key(node), g_tree_node_value(node));
        }
    }
    for (unsigned i = 0; i < profiles->len; i++) {
        FOR_EACH_NODE (node, profiles->pdata[i]) {
            const Counts *own = g_tree_node_value(node);
            const Counts *other = g_hash_table_lookup(busiest, g_tree_node_key(node));
            if (own->counts[0] == 0 && other && other->fingerprint == own->fingerprint)
                profile_put(profiles->pdata[i], g_tree_node_key(node), other->fingerprint,
                            other->counts, other->length);
        }
    }
}
