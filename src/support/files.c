/* Thin helpers over GLib and POSIX for the file work that hone repeats. */
#include "support/files.h"

#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

Scratch *scratch_new(GError **error) {
    g_autofree char *path = g_dir_make_tmp("hone-XXXXXX", error);
    return path ? path_resolve(NULL, path) : NULL;
}

void scratch_free(Scratch *scratch) {
    tree_remove(scratch);
    g_free(scratch);
}

char *path_resolve(const char *base, const char *path) {
    g_autofree char *joined =
        base && !g_path_is_absolute(path) ? g_build_filename(base, path, NULL) : g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(joined);
    g_autofree char *name = g_path_get_basename(joined);
    g_autofree char *real = realpath(folder, NULL);
    return real ? g_canonicalize_filename(name, real) : g_canonicalize_filename(joined, NULL);
}

char *path_relative(const char *folder, const char *path) {
    g_auto(GStrv) from = g_strsplit(folder + 1, "/", -1);
    g_auto(GStrv) to = g_strsplit(path + 1, "/", -1);
    size_t shared = 0;
    while (from[shared] && to[shared] && g_str_equal(from[shared], to[shared]))
        shared++;
    GString *way = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(way, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    g_string_append(way, *rest ? rest : ".");
    return g_string_free(way, false);
}

static char *adopted;

void path_adopt_executable(const char *link) {
    adopted = g_file_read_link(link, NULL);
}

char *path_of_executables(void) {
    g_autofree char *self = adopted ? g_strdup(adopted) : g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(self ? self : ".");
}

char *path_of_hone(void) {
    g_autofree char *folder = path_of_executables();
    return g_build_filename(folder, "hone", NULL);
}

size_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

GBytes *file_read(const char *path, GError **error) {
    char *contents;
    gsize size;
    return g_file_get_contents(path, &contents, &size, error) ? g_bytes_new_take(contents, size)
                                                              : NULL;
}

bool file_write(const char *path, GBytes *contents, GError **error) {
    gsize size;
    const char *data = g_bytes_get_data(contents, &size);
    return g_file_set_contents_full(
        path, data ? data : "", (gssize)size,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

bool file_copy(const char *from, const char *to, GError **error) {
    g_autoptr(GBytes) contents = file_read(from, error);
    /* A file that replaces another is synced to the disk, which takes far longer. */
    if (contents)
        unlink(to);
    return contents && file_write(to, contents, error);
}

bool file_copy_with_mode(const char *from, const char *to, GError **error) {
    struct stat status;
    return file_copy(from, to, error) &&
           ((stat(from, &status) == 0 && chmod(to, status.st_mode) == 0) ||
            fail(error, ERROR_FAILED, "cannot write %s: %s", to, g_strerror(errno)));
}

Hash file_hash(const char *path) {
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    return bytes ? hash_bytes(0, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : 0;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    (void)remove(path);
    return 0;
}

void tree_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
