/* Finds the model in force. */
#include "knowledge/knowledge.h"

#include "recipe/handoff.h"
#include "support/files.h"

static const char DEFAULT_MODEL[] = {
#embed "default.model"
    , '\0'};

enum { LARGEST_MODEL = 64 << 20 };

Knowledge *knowledge_load(const char *path, const char *family, GError **error) {
    path = path ? path : g_getenv(MODEL_VARIABLE);
    if (!path || !*path)
        return knowledge_parse("hone's own model", DEFAULT_MODEL, family, error);
    if (g_str_equal(path, MODEL_NONE))
        return knowledge_new();
    g_autofree char *text = NULL;
    gsize size = 0;
    g_autoptr(GError) problem = NULL;
    if (file_size(path) > LARGEST_MODEL)
        fail(error, ERROR_LOCK, "the model %s is larger than %d MiB", path, LARGEST_MODEL >> 20);
    else if (!g_file_get_contents(path, &text, &size, &problem))
        fail(error, ERROR_LOCK, "cannot read the model: %s", problem->message);
    else if (strlen(text) < size)
        fail(error, ERROR_LOCK, "%s: holds NUL bytes; a model is UTF-8 text", path);
    else
        return knowledge_parse(path, text, family, error);
    return NULL;
}
