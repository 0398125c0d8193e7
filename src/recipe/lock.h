/* hone.lock: one entry for each tuned unit. This layer keeps recipes as text and knows nothing of
 * steps, so the drivers can read a lock without LLVM. docs/formats.md defines the format. */
#pragma once

#include "support/error.h"
#include "support/hash.h"
#include "support/score.h"

#define LOCK_NAME "hone.lock"
#define LOCK_VARIABLE "HONE_LOCK"

/* Which compile an entry is for. */
typedef struct {
    char *source; /* Relative to the lock's folder. */
    char *target; /* Job.target_name. */
    Hash flags;   /* Job.flags. */
    Hash code;    /* job_code of fingerprint_module. */
} Identity;

typedef struct {
    Identity identity;
    char *objective;
    Score baseline;
    Score score;
    char *recipe;        /* Its lines; empty for a unit that is to be compiled plainly. */
    unsigned line;       /* Where the recipe's text starts in the file. */
    unsigned other_llvm; /* The major version that it is for; 0 if that is ours. */
} Entry;

typedef struct {
    char *path;         /* For messages. */
    GPtrArray *entries; /* Owned Entry. */
} Lock;

/* The lock in force for files in `folder`: the nearest on the way up. NULL if there is none. */
char *lock_locate(const char *folder);

/* The lock in force for a source, whatever HONE_LOCK says. NULL if there is none. */
char *lock_locate_for(const char *source, const char *working_directory);

/* The name that entries give to a source. Both paths are resolved. */
char *lock_source_name(const char *lock_path, const char *source);

Lock *lock_new(const char *path);
void lock_free(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_free)

/* Fails with ERROR_LOCK and the line at fault. Given a source, reads only that source's entries, so
 * that a compile does not pay for the size of its project. */
Lock *lock_parse(const char *path, const char *text, const char *source, GError **error);
Lock *lock_read(const char *path, const char *source, GError **error);

/* A file of a lock's recipe lines. The caller frees it. */
char *lock_read_text(const char *path, GError **error);

/* Sorted, so equal locks give equal text. The caller frees it. */
char *lock_format(Lock *lock);

/* Adds a copy. */
void lock_add(Lock *lock, const Entry *entry);

/* The entry for our LLVM with this source and target that agrees in its code, or failing that
 * in its flags, or else any. NULL if there is none. */
const Entry *lock_find(const Lock *lock, const Identity *identity);

Identity identity_copy(const Identity *identity);
void identity_clear(Identity *identity);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Identity, identity_clear)
int identity_compare(const Identity *a, const Identity *b);
