/* Experts, and which one a search asks. */
#include "knowledge/knowledge.h"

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
