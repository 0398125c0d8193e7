/* libelf reads archives whatever their members are, but not thin ones, which only name theirs. */
#include "toolchain/archive.h"

#include "support/files.h"
#include "support/process.h"

#include <libelf.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static const char AR[] = HONE_LLVM_BIN "/llvm-ar";
static const char BITCODE_MARK[] = "BC\xC0\xDE";
static const char THIN_MARK[] = "!<thin>\n";

typedef struct {
    char *name;
    GBytes *contents;
} Member;

static void member_clear(void *data) {
    Member *member = data;
    g_free(member->name);
    g_bytes_unref(member->contents);
}

static bool begins_with(GBytes *bytes, const char *mark) {
    return g_bytes_get_size(bytes) >= strlen(mark) &&
           memcmp(g_bytes_get_data(bytes, NULL), mark, strlen(mark)) == 0;
}

/* NULL for anything but a regular file. */
static GBytes *map(const char *path) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool file_is_bitcode(const char *path) {
    g_autoptr(GBytes) bytes = map(path);
    return bytes && begins_with(bytes, BITCODE_MARK);
}

static void list_members(GBytes *archive, GArray *members) {
    elf_version(EV_CURRENT);
    gsize size;
    char *start = (char *)g_bytes_get_data(archive, &size);
    g_autoptr(Elf) whole = elf_memory(start, size);
    for (Elf_Cmd command = ELF_C_READ_MMAP; elf_kind(whole) == ELF_K_AR && command != ELF_C_NULL;) {
        g_autoptr(Elf) member = elf_begin(-1, command, whole);
        const Elf_Arhdr *header = elf_getarhdr(member);
        /* Names that begin with a slash are the archive's own tables. */
        if (header && *header->ar_name != '/' &&
            (size_t)(elf_getbase(member) + header->ar_size) <= size)
            g_array_append_vals(
                members,
                &(Member){g_path_get_basename(header->ar_name),
                          g_bytes_new_from_bytes(archive, (gsize)elf_getbase(member),
                                                 (gsize)header->ar_size)},
                1);
        command = elf_next(member);
    }
}

static bool run_ar(const char *const *argv, Outcome *outcome, GError **error) {
    return process_run(&(Command){.argv = argv, .detached = true}, outcome, error) &&
           (outcome->status == 0 || fail(error, ERROR_FAILED, "%s", outcome->output));
}

static bool list_thin_members(const char *path, GArray *members, GError **error) {
    g_auto(Outcome) listing = {};
    if (!run_ar(WORDS(AR, "t", path), &listing, error))
        return false;
    g_auto(GStrv) paths = g_strsplit(g_strchomp(listing.output), "\n", -1);
    for (char **named = paths; *named; named++) {
        GBytes *contents = file_read(*named, error);
        if (!contents)
            return false;
        g_array_append_vals(members, &(Member){g_path_get_basename(*named), contents}, 1);
    }
    return true;
}

bool archive_unpack(const char *path, const char *folder, Words *paths, GError **error) {
    g_autoptr(GBytes) archive = map(path);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, member_clear);
    if (archive && begins_with(archive, THIN_MARK) && !list_thin_members(path, members, error))
        return false;
    if (archive)
        list_members(archive, members);
    bool has_bitcode = false;
    for (unsigned i = 0; i < members->len; i++)
        has_bitcode |= begins_with(g_array_index(members, Member, i).contents, BITCODE_MARK);
    for (unsigned i = 0; has_bitcode && i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        g_autofree char *own = g_strdup_printf("%s/%u", folder, i);
        g_mkdir_with_parents(own, 0777);
        g_ptr_array_add(paths, g_build_filename(own, member->name, NULL));
        if (!file_write(paths->pdata[paths->len - 1], member->contents, error))
            return false;
    }
    return true;
}

bool archive_pack(const char *path, const Words *members, GError **error) {
    g_autoptr(Words) argv = words_new();
    words_add_all(argv, WORDS(AR, "qcs", path));
    words_add_all(argv, words_of(members));
    g_auto(Outcome) outcome = {};
    return run_ar(words_of(argv), &outcome, error);
}
