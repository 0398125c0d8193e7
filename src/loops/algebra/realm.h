/* Owns all that is worked out about one nest, so that the rest of loops/ frees nothing. */
#pragma once

#include "support/items.h"
#include <glib.h>
#include <isl/ctx.h>

typedef struct Realm Realm;

Realm *realm_new(void);
void realm_free(Realm *realm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Realm, realm_free)

isl_ctx *realm_context(const Realm *realm);

/* Whether isl has run out of its budget of operations. Nothing that it said since holds. */
bool realm_is_spent(const Realm *realm);
void realm_renew(Realm *realm);

/* Each returns what it owns from now on. */
void *realm_adopt(Realm *realm, void *thing, GDestroyNotify free_thing);
void *realm_copy(Realm *realm, const void *bytes, size_t size);
GPtrArray *realm_list(Realm *realm);
GHashTable *realm_table(Realm *realm); /* By pointer. */

#define NEW(realm, Type, ...) ((Type *)realm_copy(realm, &(Type){__VA_ARGS__}, sizeof(Type)))
