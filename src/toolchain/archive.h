/* Static archives, and the bitcode that -flto puts in them and in objects. */
#pragma once

#include "support/error.h"
#include "support/words.h"

bool file_is_bitcode(const char *path);

/* If the file is an archive with a bitcode member, copies every member under its own name into a
 * subfolder of `folder`, and adds the copies' paths in order. Otherwise adds none. */
bool archive_unpack(const char *path, const char *folder, Words *paths, GError **error);

/* Makes a new archive, with an index. */
bool archive_pack(const char *path, const Words *members, GError **error);
