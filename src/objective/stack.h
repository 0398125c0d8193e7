/* The most stack that any chain of calls takes. A call through a pointer may reach any function
 * whose address is taken, a cycle of calls counts once, and code that we did not compile takes
 * none. */
#pragma once

#include "ir/llvm.h"
#include "support/score.h"

/* Who calls whom in a unit, as text: a line for each function, with its name, then its callees. */
char *stack_list_calls(LLVMModuleRef module);

typedef struct Chains Chains;

Chains *chains_new(void);
void chains_free(Chains *chains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chains, chains_free)

/* `frames` is the unit's file from -fstack-usage. */
void chains_add_unit(Chains *chains, const char *calls, const char *frames);

/* In bytes. Adds the chain's functions to `names`, the outermost first, if that is not NULL. */
double chains_deepest(Chains *chains, Words *names);
