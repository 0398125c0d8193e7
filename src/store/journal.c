/* A note is a serialised GVariant. Paths and arguments are byte strings, as the system's are. */
#include "store/journal.h"

#include "support/files.h"

#include <fcntl.h>
#include <unistd.h>

#define NOTE_TYPE "(uayayaayaaytdtt)"

static const char SUFFIX[] = ".note";

/* Paths, each with its NUL. */
static const char MADE[] = "made";

char *journal_new_file(const char *folder, const char *suffix) {
    g_autofree char *path = g_strconcat(folder, "/XXXXXX", suffix, NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return NULL;
    close(descriptor);
    return g_steal_pointer(&path);
}

char *journal_supply(const char *folder, Hash job, const char *suffix) {
    return g_strdup_printf("%s/supply-" HASH_FORMAT "%s", folder, job, suffix);
}

static void list_as_made(const char *folder, const char *made) {
    g_autofree char *path = g_build_filename(folder, MADE, NULL);
    int list = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    (void)write(list, made, strlen(made) + 1);
    close(list);
}

Words *journal_list_made(const char *folder) {
    g_autofree char *path = g_build_filename(folder, MADE, NULL), *text = NULL;
    gsize size = 0;
    g_file_get_contents(path, &text, &size, NULL);
    Words *made = words_new();
    for (size_t at = 0; at < size && at + strlen(text + at) < size; at += strlen(text + at) + 1)
        words_add(made, text + at);
    return made;
}

void journal_forget_made(const char *folder) {
    g_autofree char *path = g_build_filename(folder, MADE, NULL);
    unlink(path);
}

void journal_write(const char *folder, const Note *note) {
    static const char *const none[] = {NULL};
    if (note->kind == NOTE_OUTPUT || note->kind == NOTE_IMAGE)
        list_as_made(folder, note->path);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new(
        "(u^ay^ay^aay^aaytdtt)", note->kind, note->text ? note->text : "",
        note->path ? note->path : "", note->argv ? note->argv : none,
        note->imports ? note->imports : none, note->size, note->seconds, note->flags, note->code));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(value);
    g_autofree char *path = journal_new_file(folder, SUFFIX);
    if (path)
        file_write(path, bytes, NULL);
}

static void visit_file(const char *path, void (*visit)(const Note *, void *), void *data) {
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return;
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(NOTE_TYPE), bytes, false));
    Note note;
    g_autofree const char **argv = NULL;
    g_autofree const char **imports = NULL;
    g_variant_get(value, "(u^&ay^&ay^a&ay^a&aytdtt)", &note.kind, &note.text, &note.path, &argv,
                  &imports, &note.size, &note.seconds, &note.flags, &note.code);
    note.argv = argv;
    note.imports = imports;
    visit(&note, data);
}

void journal_drain(const char *folder, void (*visit)(const Note *note, void *data), void *data) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, SUFFIX))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        visit_file(path, visit, data);
        unlink(path);
    }
}
