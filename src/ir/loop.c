/* A loop is a header, and all that reaches one of its back edges without passing it. */
#include "ir/loop.h"

#include "support/words.h"

#include <llvm-c/DebugInfo.h>

/* What a loop may have and still count as having no pragma. */
static const char NO_PRAGMA[] =
    "llvm.loop.mustprogress llvm.loop.peeled.count llvm.loop.estimated_trip_count";

static int compare_places(const void *a, const void *b) {
    return (*(const unsigned *)a > *(const unsigned *)b) -
           (*(const unsigned *)a < *(const unsigned *)b);
}

/* `marks` holds, for each place, the last header that claimed it. NULL if it heads no loop. */
static GArray *collect(const Flow *flow, unsigned header, unsigned *marks) {
    GArray *places = NULL;
    FOR_EACH_LINK (from, flow->predecessors, header)
        if (!places && place_dominates(flow, header, from))
            places = g_array_append_val(g_array_new(false, false, sizeof(unsigned)), header);
    for (unsigned i = 0; places && i < places->len; i++) {
        unsigned place = g_array_index(places, unsigned, i);
        FOR_EACH_LINK (from, flow->predecessors, place) {
            if (from != header && marks[from] != header && place_dominates(flow, header, from)) {
                marks[from] = header;
                g_array_append_val(places, from);
            }
        }
    }
    return places;
}

Loops *loops_find(const Flow *flow) {
    Loops *loops = g_new(Loops, 1);
    *loops = (Loops){g_array_new(false, false, sizeof(NaturalLoop)),
                     g_new0(unsigned, flow->blocks->len)};
    g_autofree unsigned *marks = g_new0(unsigned, flow->blocks->len);
    for (unsigned header = flow->blocks->len; header-- > 1;) {
        NaturalLoop loop = {collect(flow, header, marks), true};
        if (!loop.places)
            continue;
        g_array_sort(loop.places, compare_places);
        for (unsigned i = 0; i < loop.places->len; i++)
            loop.is_innermost &= loops->depths[g_array_index(loop.places, unsigned, i)]++ == 0;
        g_array_append_val(loops->all, loop);
    }
    return loops;
}

void loops_free(Loops *loops) {
    for (unsigned i = 0; i < loops->all->len; i++)
        g_array_unref(g_array_index(loops->all, NaturalLoop, i).places);
    g_array_unref(loops->all);
    g_free(loops->depths);
    g_free(loops);
}

static bool is_pragma(LLVMValueRef property) {
    bool is_named = property &&
                    LLVMGetMetadataKind(LLVMValueAsMetadata(property)) == LLVMMDTupleMetadataKind &&
                    operand_count(property) > 0;
    unsigned length = 0;
    const char *start = is_named && LLVMGetOperand(property, 0)
                            ? LLVMGetMDString(LLVMGetOperand(property, 0), &length)
                            : NULL;
    g_autofree char *name = g_strndup(start, length);
    return name && !word_matches(name, NO_PRAGMA);
}

bool loop_has_pragma(LLVMValueRef latch) {
    LLVMValueRef node = LLVMGetMetadata(latch, metadata_kind(latch, "llvm.loop"));
    for (unsigned i = 1; node && i < operand_count(node); i++)
        if (is_pragma(LLVMGetOperand(node, i)))
            return true;
    return false;
}

bool loop_holds(const NaturalLoop *loop, unsigned place) {
    return g_array_binary_search(loop->places, &place, compare_places, NULL);
}
