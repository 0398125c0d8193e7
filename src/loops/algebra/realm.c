/* isl counts its operations, so its budget gives the same result on every machine. */
#include "loops/algebra/realm.h"

#include <isl/options.h>

enum { MOST_OPERATIONS = 8000000 };

typedef struct {
    void *thing;
    GDestroyNotify free_thing;
} Possession;

struct Realm {
    isl_ctx *context;
    GArray *possessions;
};

static void possession_clear(void *data) {
    const Possession *possession = data;
    possession->free_thing(possession->thing);
}

Realm *realm_new(void) {
    Realm *realm = g_new(Realm, 1);
    *realm = (Realm){isl_ctx_alloc(), g_array_new(false, false, sizeof(Possession))};
    g_array_set_clear_func(realm->possessions, possession_clear);
    isl_options_set_on_error(realm->context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(realm->context, MOST_OPERATIONS);
    return realm;
}

void realm_free(Realm *realm) {
    g_array_unref(realm->possessions);
    isl_ctx_free(realm->context);
    g_free(realm);
}

isl_ctx *realm_context(const Realm *realm) {
    return realm->context;
}

bool realm_is_spent(const Realm *realm) {
    return isl_ctx_last_error(realm->context) != isl_error_none;
}

void realm_renew(Realm *realm) {
    isl_ctx_reset_error(realm->context);
    isl_ctx_reset_operations(realm->context);
}

void *realm_adopt(Realm *realm, void *thing, GDestroyNotify free_thing) {
    g_array_append_vals(realm->possessions, &(Possession){thing, free_thing}, 1);
    return thing;
}

void *realm_copy(Realm *realm, const void *bytes, size_t size) {
    return realm_adopt(realm, g_memdup2(bytes, size), g_free);
}

GPtrArray *realm_list(Realm *realm) {
    return realm_adopt(realm, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *realm_table(Realm *realm) {
    return realm_adopt(realm, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}
