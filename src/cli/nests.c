/* The lock has the schedules. Lines and reasons come from the store. */
#include "cli/nests.h"

#include "cli/terminal.h"
#include "tune/nests/record.h"

/* Less is not worth mentioning. */
static const double LEAST_ADVICE = 1.1;

static json_t *json_variant(const Variant *variant, double speedup) {
    g_autoptr(GString) text = g_string_new(NULL);
    variant_write_choice(variant, text);
    return json_pack("{ss so}", "schedule", text->str, "speedup", json_score(speedup));
}

static json_t *json_nest(const char *source, const Variant *name) {
    return json_pack("{so so si sn sn sn s[] sn}", "source", json_text(source), "function",
                     json_text(name->function), "number", (int)name->number, "file", "line",
                     "reason", "variants", "reassociation_speedup");
}

json_t *nests_describe(const GPtrArray *records) {
    json_t *nests = json_array();
    for (unsigned i = 0; records && i < records->len; i++) {
        const Record *record = records->pdata[i];
        json_t *nest = json_nest(record->unit->identity.source, &record->name);
        if (record->line)
            json_object_update_new(nest, json_pack("{so si}", "file", json_text(record->file),
                                                   "line", (int)record->line));
        json_object_update_new(
            nest,
            json_pack("{so so}", "reason", json_text(record->reason), "reassociation_speedup",
                      json_score(record->reassociated > 0 ? record->reassociated : (double)NAN)));
        for (unsigned j = 0; !record->reason && j < record->variants->len; j++)
            json_array_append_new(json_object_get(nest, "variants"),
                                  json_variant(&g_array_index(record->variants, Variant, j),
                                               g_array_index(record->speedups, double, j)));
        json_array_append_new(nests, nest);
    }
    return nests;
}

static json_t *last_nests(const char *lock_path) {
    g_autoptr(Store) store = store_exists(lock_path) ? store_open(lock_path, NULL) : NULL;
    g_autoptr(Words) results = store ? store_results(store) : words_new();
    for (unsigned i = 0; i < results->len; i++) {
        json_auto_t *result = json_loads(results->pdata[i], 0, NULL);
        if (json_is_array(json_object_get(result, "nests")))
            return json_incref(json_object_get(result, "nests"));
    }
    return json_array();
}

static bool have_same(const json_t *a, const json_t *b, const char *keys) {
    g_autoptr(Words) words = words_split(keys);
    bool is_same = true;
    for (const char *const *key = words_of(words); *key; key++)
        is_same &= json_equal(json_object_get(a, *key), json_object_get(b, *key)) != 0;
    return is_same;
}

/* One that agrees in these fields, or NULL. */
static json_t *find_like(const json_t *all, const json_t *like, const char *keys) {
    for (size_t i = 0; i < json_array_size(all); i++)
        if (have_same(json_array_get(all, i), like, keys))
            return json_array_get(all, i);
    return NULL;
}

static void add_locked(json_t *nests, const json_t *last, const Entry *entry,
                       const Variant *variant) {
    static const char NAME[] = "source function number";
    json_auto_t *fresh = json_nest(entry->identity.source, variant);
    json_auto_t *own = json_variant(variant, NAN);
    if (!find_like(nests, fresh, NAME))
        json_array_append(nests, fresh);
    json_t *nest = find_like(nests, fresh, NAME);
    json_t *timed =
        find_like(json_object_get(find_like(last, fresh, NAME), "variants"), own, "schedule");
    json_object_set_new(nest, "reason", json_null());
    json_array_append(json_object_get(nest, "variants"), timed ? timed : own);
}

json_t *nests_recall(const Lock *lock, const GPtrArray *entries, bool is_selection) {
    json_auto_t *last = last_nests(lock->path);
    json_t *nests = json_array();
    for (size_t i = 0; i < json_array_size(last); i++) {
        json_auto_t *nest = json_copy(json_array_get(last, i));
        bool is_wanted = !is_selection;
        FOR_EACH_ITEM (const Entry, entry, entries)
            is_wanted |= g_strcmp0(json_get_text(nest, "source"), entry->identity.source) == 0;
        json_object_set_new(nest, "variants", json_array());
        if (json_is_null(json_object_get(nest, "reason")))
            json_object_set_new(nest, "reason", json_string("the lock has no schedule for it"));
        if (is_wanted)
            json_array_append(nests, nest);
    }
    FOR_EACH_ITEM (const Entry, entry, entries) {
        g_autoptr(Recipe) recipe = recipe_parse(entry->recipe, lock->path, entry->line, NULL);
        for (unsigned i = 0; recipe && i < recipe->nests->len; i++)
            add_locked(nests, last, entry, &g_array_index(recipe->nests, Variant, i));
    }
    return nests;
}

static void print_place(const json_t *nest) {
    const json_t *line = json_object_get(nest, "line");
    g_autofree char *file =
        terminal_name(json_get_text(nest, json_is_integer(line) ? "file" : "source"));
    g_autofree char *function = terminal_name(json_get_text(nest, "function"));
    printf("%s", file);
    if (json_is_integer(line))
        printf(":%d", (int)json_integer_value(line));
    printf(", nest %d of %s", (int)json_integer_value(json_object_get(nest, "number")), function);
}

static void print_advice(const json_t *nest) {
    double speedup = json_number_value(json_object_get(nest, "reassociation_speedup"));
    if (speedup >= LEAST_ADVICE)
        printf("  -ffast-math or -fassociative-math would make it %.1fx as fast again, with other "
               "rounding.\n",
               speedup);
}

void nests_print(const json_t *nests) {
    if (json_array_size(nests))
        printf("\n%sLoop nests%s, with each schedule's speed-up by itself\n",
               terminal_style(STYLE_BOLD), terminal_style(STYLE_PLAIN));
    for (size_t i = 0; i < json_array_size(nests); i++) {
        const json_t *nest = json_array_get(nests, i),
                     *variants = json_object_get(nest, "variants");
        print_place(nest);
        if (json_array_size(variants) == 0)
            printf(": left alone, because %s", json_get_text(nest, "reason"));
        putchar('\n');
        for (size_t j = 0; j < json_array_size(variants); j++) {
            const json_t *speedup = json_object_get(json_array_get(variants, j), "speedup");
            if (json_is_number(speedup))
                printf("  %7.2fx", json_number_value(speedup));
            else
                printf("%10s", "");
            printf("  %s\n", json_get_text(json_array_get(variants, j), "schedule"));
        }
        print_advice(nest);
    }
}

void nests_print_briefly(const json_t *nests) {
    for (size_t i = 0; i < json_array_size(nests); i++) {
        const json_t *nest = json_array_get(nests, i);
        size_t count = json_array_size(json_object_get(nest, "variants"));
        if (count == 0 &&
            json_number_value(json_object_get(nest, "reassociation_speedup")) < LEAST_ADVICE)
            continue;
        print_place(nest);
        if (count)
            printf(": %zu %s.\n", count, count == 1 ? "schedule" : "schedules");
        else
            puts(": left alone.");
        print_advice(nest);
    }
}
