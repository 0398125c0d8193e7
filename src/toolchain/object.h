/* What an ELF object or linked image weighs, and what it needs from elsewhere. */
#pragma once

#include "support/error.h"
#include "support/score.h"
#include "support/words.h"

#include <stdint.h>

typedef struct {
    uint64_t size; /* Bytes loaded from the file: text plus data, as llvm-size counts them. */
    uint64_t shared_size; /* The part that all its functions share: unwind-table headers. */
    Words *imports;       /* Undefined symbols. */
    GTree *functions;     /* Each defined function to its size, a Score. */
    bool relocatable;
} Object;

/* These fail on anything but ELF. */
Object *object_parse(const void *bytes, size_t size, GError **error);
Object *object_read(const char *path, GError **error);

/* The sum of all the objects in a folder. Fails if there is none. */
Object *object_read_all(const char *folder, GError **error);

void object_free(Object *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)

/* How many imports are not among `provided`. Each could fail a link, or pull library code into an
 * image, that the baseline does not. */
unsigned object_count_new_imports(const Object *object, const Words *provided);
