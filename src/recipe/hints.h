/* What to do with one loop or one choice, as a pragma would say it. They are named in the
 * unoptimised IR: `loop FUNCTION N` is the Nth innermost loop of a function, and `choice FUNCTION
 * N` the Nth of ir/choices.h. A hint is a Gene of HINTS's values. */
#pragma once

#include "ir/loop.h"
#include "support/error.h"
#include "support/parameter.h"
#include "support/sequence.h"
#include "support/words.h"

/* The last is for choices, and the others for loops. */
typedef enum { HINT_UNROLL, HINT_WIDTH, HINT_INTERLEAVE, HINT_UNPREDICTABLE, HINT_COUNT } HintKind;

extern const Parameter HINTS[HINT_COUNT];

#define HINT_LOOP "loop"
#define HINT_CHOICE "choice"

/* Whether the user's flags leave this to us. */
bool hint_applies(HintKind kind, const Target *target);

/* The loops that hints may name, in order: innermost ones without a pragma of their own. The array
 * borrows NaturalLoops. */
GPtrArray *hints_list_loops(const Flow *flow, const Loops *loops);

/* The caller frees it. */
char *hint_name(const char *keyword, LLVMValueRef function, unsigned index);

/* A tree from such names to Genes. */
GTree *hints_new(void);
void hints_set(GTree *hints, const char *name, HintKind kind, unsigned choice);

/* A line is a name and its hints. Fails with ERROR_LOCK. */
bool hints_read_line(GTree *hints, const Words *line, GError **error);
void hint_write(const char *name, const Gene *hint, GString *text);

void hints_apply(GTree *hints, LLVMModuleRef module, const Target *target);
