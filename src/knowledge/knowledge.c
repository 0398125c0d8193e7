/* Experts, and finding the model in force. */
#include "knowledge/knowledge.h"

#include "recipe/handoff.h"
#include "support/files.h"

static const char DEFAULT_MODEL[] = {
#embed "default.model"
    , '\0'};

enum { LARGEST_MODEL = 64 << 20 };

const char *const GRAIN_NAMES[GRAIN_COUNT] = {"unit", "function"};

Field field_of(const char *objective, const char *family, bool is_classic) {
    return (Field){g_intern_string(objective), g_intern_string(family), is_classic};
}

bool field_equal(Field a, Field b) {
    return a.objective == b.objective && a.family == b.family && a.is_classic == b.is_classic;
}

Expert *expert_new(Field field) {
    Expert *expert = g_new(Expert, 1);
    *expert = (Expert){field, {repertoire_new(), repertoire_new()}};
    for (Part part = 0; part < PART_COUNT; part++)
        expert->lores[part] = lore_new();
    return expert;
}

void expert_free(Expert *expert) {
    for (Grain grain = 0; grain < GRAIN_COUNT; grain++)
        repertoire_clear(&expert->repertoires[grain]);
    for (Part part = 0; part < PART_COUNT; part++)
        lore_clear(&expert->lores[part]);
    g_free(expert);
}

Knowledge *knowledge_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)expert_free);
}

const Expert *knowledge_find(const Knowledge *knowledge, Field field) {
    for (unsigned i = 0; knowledge && i < knowledge->len; i++)
        if (field_equal(((const Expert *)knowledge->pdata[i])->field, field))
            return knowledge->pdata[i];
    return NULL;
}

Knowledge *knowledge_load(const char *path, const char *family, GError **error) {
    path = path ? path : g_getenv(MODEL_VARIABLE);
    if (!path || !*path)
        return knowledge_parse("hone's own model", DEFAULT_MODEL, family, error);
    if (g_str_equal(path, MODEL_NONE))
        return knowledge_new();
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    if (file_size(path) > LARGEST_MODEL)
        fail(error, ERROR_LOCK, "the model %s is larger than %d MiB", path, LARGEST_MODEL >> 20);
    else if (!g_file_get_contents(path, &text, NULL, &problem))
        fail(error, ERROR_LOCK, "cannot read the model: %s", problem->message);
    return text ? knowledge_parse(path, text, family, error) : NULL;
}
