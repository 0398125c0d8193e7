/* 64-bit content hashes (XXH3). They are written to locks and stores, so they must not change. */
#pragma once

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

typedef uint64_t Hash;

enum { HASH_DIGITS = 16 };
#define HASH_FORMAT "%016" PRIx64

static inline Hash hash_bytes(Hash seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static inline Hash hash_text(Hash seed, const char *text) {
    return hash_bytes(seed, text, strlen(text));
}

static inline Hash hash_number(Hash seed, uint64_t number) {
    return hash_bytes(seed, &number, sizeof number);
}

/* Reads what HASH_FORMAT writes. */
static inline bool hash_read(const char *text, Hash *hash) {
    return g_ascii_string_to_unsigned(text, 16, 0, G_MAXUINT64, hash, NULL);
}
