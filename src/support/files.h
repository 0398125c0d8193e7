/* Paths, whole files and scratch folders. Returned strings and bytes belong to the caller. */
#pragma once

#include "support/error.h"
#include "support/hash.h"

/* A private temporary folder, removed with all that it holds. */
typedef char Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Absolute, with symbolic links resolved in the folder part. `base` (NULL: the working directory)
 * anchors a relative path. The file itself need not exist. */
char *path_resolve(const char *base, const char *path);

/* The way from `folder` to `path`, both resolved. */
char *path_relative(const char *folder, const char *path);

/* The folder that holds the running executable. */
char *path_of_executables(void);

/* From now on the file that this link leads to counts as the running executable. */
void path_adopt_executable(const char *link);
char *path_of_hone(void);

/* 0 if there is no such file. */
size_t file_size(const char *path);

GBytes *file_read(const char *path, GError **error);

/* Of its contents; 0 if it cannot be read. */
Hash file_hash(const char *path);

/* Replaces the file atomically, with the permissions that the umask allows. */
bool file_write(const char *path, GBytes *contents, GError **error);

bool file_copy(const char *from, const char *to, GError **error);

bool file_copy_with_mode(const char *from, const char *to, GError **error);

void tree_remove(const char *path);
