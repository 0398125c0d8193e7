/* A model: what `hone learn` has drawn from searches. docs/formats.md defines its file. */
#pragma once

#include "knowledge/lore.h"
#include "knowledge/repertoire.h"

/* In place of a path: the model that knows nothing. */
#define MODEL_NONE "none"

/* What a repertoire's recipes are for. Those for functions have only PART_FUNCTIONS. */
typedef enum { GRAIN_UNIT, GRAIN_FUNCTION, GRAIN_COUNT } Grain;

extern const char *const GRAIN_NAMES[GRAIN_COUNT];

/* The searches that one expert is about. */
typedef struct {
    const char *objective; /* These two are interned. */
    const char *family;
    bool is_classic; /* Its sequences are the papers' strings, in PART_FINISH. */
} Field;

Field field_of(const char *objective, const char *family, bool is_classic);
bool field_equal(Field a, Field b);

typedef struct {
    Field field;
    Repertoire repertoires[GRAIN_COUNT];
    Lore lores[PART_COUNT];
} Expert;

Expert *expert_new(Field field);
void expert_free(Expert *expert);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expert, expert_free)

/* An array that owns its Experts. */
typedef GPtrArray Knowledge;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Knowledge, g_ptr_array_unref)

Knowledge *knowledge_new(void);

/* NULL if there is none, or no knowledge. */
const Expert *knowledge_find(const Knowledge *knowledge, Field field);

/* Given a family, reads only its experts. Fails with ERROR_LOCK and the line at fault. */
Knowledge *knowledge_parse(const char *path, const char *text, const char *family, GError **error);

/* With `path` NULL, the one that the environment names, or else hone's own. */
Knowledge *knowledge_load(const char *path, const char *family, GError **error);

/* The caller frees it. */
char *knowledge_format(const Knowledge *knowledge);
