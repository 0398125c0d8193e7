/* Reads section and symbol tables with libelf, which the thin drivers can afford to link. */
#include "toolchain/object.h"

#include "support/files.h"

#include <gelf.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* Defined by the linker, or named only to mark an unwind table's format. */
static const char ALWAYS_PROVIDED[] = "_GLOBAL_OFFSET_TABLE_ .TOC. __aeabi_unwind_cpp_pr*";

static void read_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, Object *object) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (symbol.st_shndx == SHN_UNDEF && name && *name)
            words_add(object->imports, name);
        else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && name && *name)
            scores_put(object->functions, name, (Score)symbol.st_size);
    }
}

/* The first record of .eh_frame is the header (CIE) that plain functions share. */
static uint64_t unwind_header_size(Elf_Scn *section, const GElf_Ehdr *file) {
    const Elf_Data *data = elf_rawdata(section, NULL);
    uint32_t length;
    if (!data || !data->d_buf || data->d_size < sizeof length)
        return 0;
    memcpy(&length, data->d_buf, sizeof length);
    length =
        file->e_ident[EI_DATA] == ELFDATA2MSB ? GUINT32_FROM_BE(length) : GUINT32_FROM_LE(length);
    return MIN(length + sizeof length, data->d_size);
}

static bool is_loaded(const GElf_Shdr *header) {
    bool is_text = (header->sh_flags & SHF_EXECINSTR) || !(header->sh_flags & SHF_WRITE);
    return (header->sh_flags & SHF_ALLOC) && (is_text || header->sh_type != SHT_NOBITS);
}

Object *object_parse(const void *bytes, size_t size, GError **error) {
    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory((char *)bytes, size);
    GElf_Ehdr file;
    size_t names;
    if (!elf || !gelf_getehdr(elf, &file) || elf_getshdrstrndx(elf, &names) != 0) {
        fail(error, ERROR_FAILED, "not an ELF file");
        return NULL;
    }
    Object *object = g_new(Object, 1);
    *object = (Object){
        .imports = words_new(), .functions = scores_new(), .relocatable = file.e_type == ET_REL};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (is_loaded(&header))
            object->size += header.sh_size;
        if (header.sh_type == SHT_SYMTAB)
            read_symbols(elf, section, &header, object);
        if (g_strcmp0(elf_strptr(elf, names, header.sh_name), ".eh_frame") == 0)
            object->shared_size = unwind_header_size(section, &file);
    }
    return object;
}

Object *object_read(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, error);
    return bytes ? object_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)
                 : NULL;
}

static void absorb(Object *sum, const Object *part) {
    sum->size += part->size;
    words_add_all(sum->imports, words_of(part->imports));
    FOR_EACH_NODE (node, part->functions)
        scores_put(sum->functions, g_tree_node_key(node),
                   scores_get(part->functions, g_tree_node_key(node)));
}

Object *object_read_all(const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GTree) paths = tree_of_names_new(NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_tree_insert(paths, g_build_filename(folder, name, NULL), NULL);
    g_autoptr(Object) sum = NULL;
    FOR_EACH_NODE (node, paths) {
        g_autoptr(Object) part = object_read(g_tree_node_key(node), NULL);
        if (part && sum)
            absorb(sum, part);
        else if (part)
            sum = g_steal_pointer(&part);
    }
    if (!sum)
        fail(error, ERROR_FAILED, "%s holds no ELF object", folder);
    return g_steal_pointer(&sum);
}

void object_free(Object *object) {
    g_ptr_array_unref(object->imports);
    g_tree_unref(object->functions);
    g_free(object);
}

unsigned object_count_new_imports(const Object *object, const Words *provided) {
    unsigned count = 0;
    for (const char *const *name = words_of(object->imports); *name; name++)
        count += !words_contain(provided, *name) && !word_matches(*name, ALWAYS_PROVIDED);
    return count;
}
