/* Steps: LLVM's passes and ours, in one table. In a Gene, `kind` is a row of that table. */
#pragma once

#include "ir/machine.h"
#include "support/parameter.h"
#include "support/sequence.h"

typedef enum { SCOPE_FUNCTION, SCOPE_MODULE } Scope;

typedef enum {
    NEEDS_NOTHING,
    NEEDS_UNROLLING,  /* Skipped under -fno-unroll-loops. */
    NEEDS_VECTORS,    /* Skipped under -fno-slp-vectorize. */
    NEEDS_MODULE_RUN, /* A function pass that only works inside a module pipeline. */
} Need;

/* How often a search should propose a step in each part of a recipe; 0 for never. */
typedef struct {
    unsigned module;
    unsigned early; /* In a function's sequence, well before `codegenprepare`. */
    unsigned late;  /* Just before it, and after. */
    unsigned finish;
} Weights;

typedef struct {
    const char *name;
    const char *summary;
    Weights weights;
    /* For LLVM's passes; NULL if it is just the name. `@` stands for the parameters, `$` for
     * the user's optimisation level, and `%` for the name of the stock pipeline. */
    const char *pipeline;
    const char *options; /* LLVM options always in force while it runs. */
    /* For our passes, whichever suits the scope. `values` are the Gene's. */
    void (*run_function)(LLVMValueRef function, const uint8_t *values, const Target *target);
    void (*run_module)(LLVMModuleRef module, const uint8_t *values, const Target *target);
    Scope scope;
    Need need;
    Tier tier;
    Family families;        /* 0 for all. */
    char letter;            /* In the classic pool; 0 if it is not there. */
    const char *constraint; /* On the order of steps, as a user would write it; may be NULL. */
    Parameter parameters[GENE_PARAMETERS];
} Step;

static inline bool step_is_ours(const Step *step) {
    return step->run_function || step->run_module;
}

unsigned step_count(void);
const Step *step_at(unsigned kind);

/* False if the target or the user's flags rule it out. Running it then does nothing. */
bool step_applies(const Step *step, const Target *target);

/* `name` or `name<parameter;parameter=value>`. */
void step_write(const Gene *gene, GString *text);
bool step_read(const char *text, Gene *gene, GError **error);

/* For a spelling of our own, which cannot be wrong. */
Gene gene_of(const char *text);

/* Appends a comma and its part of a module pipeline, and a space and its options. One of our own
 * passes appends nothing. */
void step_spell_for_opt(const Gene *gene, const Target *target, GString *passes, GString *options);

/* Whether it is one of the whole stock pipelines, which have the same parameters. */
bool step_is_stock(unsigned kind);

/* The step of the classic pool with this letter, or -1. */
int step_of_letter(char letter);

/* Runs a step of either scope on a whole module. */
bool step_run(Machine *machine, LLVMModuleRef module, const Gene *gene, GError **error);

/* Runs a function step on some functions of one module. A step that NEEDS_MODULE_RUN costs time in
 * proportion to the module, so give it as many functions at once as possible. */
bool step_run_on(Machine *machine, const GPtrArray *functions, const Gene *gene, GError **error);
