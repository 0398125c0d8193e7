/* The log lists each block once, when it is translated, and has a line for each time that it runs:
 *     IN: main
 *     0x002101fc:  d10043ff  sub      sp, sp, #0x10
 *     Trace 0: 0x7f3a4c000100 [00000000/00000000002101fc/00000001/ff000200] main */
#include "objective/trace.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_DIGITS = 8 };

typedef struct {
    unsigned instructions;
    unsigned bit_flips;
    uint32_t first;
    uint32_t last;
} Block;

typedef struct {
    Trace trace;
    GHashTable *blocks; /* By address. */
    Block *listing;     /* NULL until a listing's first instruction. */
    uint32_t last;
} Reader;

static unsigned flips(uint32_t before, uint32_t after) {
    return (unsigned)__builtin_popcount(before ^ after);
}

static void list_instruction(Reader *reader, const char *line) {
    char *code, *rest;
    void *address = GSIZE_TO_POINTER(strtoull(line, &code, 16));
    code += strspn(code, ": ");
    uint32_t word = (uint32_t)strtoul(code, &rest, 16);
    /* The bytes of a long instruction go on in a line without a mnemonic. */
    if (!strstr(rest, "  ") || strspn(strstr(rest, "  "), " \n") == strlen(strstr(rest, "  ")))
        return;
    reader->trace.has_other_widths |= rest - code != WORD_DIGITS;
    if (!reader->listing) {
        reader->listing = g_memdup2(&(Block){.first = word, .last = word}, sizeof(Block));
        g_hash_table_insert(reader->blocks, address, reader->listing);
    }
    reader->listing->instructions++;
    reader->listing->bit_flips += flips(reader->listing->last, word);
    reader->listing->last = word;
}

static void run_block(Reader *reader, const char *address) {
    const Block *block =
        g_hash_table_lookup(reader->blocks, GSIZE_TO_POINTER(strtoull(address, NULL, 16)));
    if (!block)
        return;
    reader->trace.bit_flips +=
        block->bit_flips + (reader->trace.instructions > 0 ? flips(reader->last, block->first) : 0);
    reader->trace.instructions += block->instructions;
    reader->last = block->last;
}

Trace trace_read(FILE *log) {
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reader reader = {.blocks = blocks};
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, log) > 0;) {
        if (g_str_has_prefix(line, "Trace ") && strchr(line, '/'))
            run_block(&reader, strchr(line, '/') + 1);
        else if (g_str_has_prefix(line, "IN:"))
            reader.listing = NULL;
        else if (g_str_has_prefix(line, "0x"))
            list_instruction(&reader, line);
    }
    free(line);
    return reader.trace;
}
