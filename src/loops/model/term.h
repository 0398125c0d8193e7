/* What a statement computes: a tree of operations on array elements, as a function of the
 * counters. Terms live in a realm and do not change. */
#pragma once

#include "loops/nest/nest.h"

/* Memory under one base, or a scalar that has an element for each iteration of the loops around it.
 * Subscript 0 has a stride of one element. */
typedef struct {
    unsigned number; /* In its model. */
    LLVMTypeRef type;
    unsigned rank;
    const Input *base; /* NULL for a scalar, which has neither strides nor a footprint. */
    int64_t bytes;     /* Of an element. */
    unsigned alignment;
    Polynomial strides[MOST_DEPTH]; /* In elements. */
    Set footprint;                  /* Of subscripts. */
    const Region *filled;           /* Elements that are certain to be written; may be NULL. */
    bool is_written;
    bool is_spared; /* Data may decide that an element is never written, and then it must not be. */
} Array;

typedef enum {
    TERM_CONSTANT,
    TERM_INPUT,
    TERM_COUNT, /* An affine form's value. */
    TERM_ELEMENT,
    TERM_CASES, /* The first operand where a condition holds, and otherwise the second. */
    TERM_OPERATION,
} TermKind;

typedef struct {
    LLVMOpcode opcode;
    unsigned detail; /* A predicate or an intrinsic. */
    LLVMFastMathFlags flags;
    LLVMValueRef root; /* The C library's square root, if that is what it is. */
} Operation;

/* Whether writes in the same part of the nest come before a read; after it. */
enum { READ_SEES_WRITES = 1, READ_PRECEDES_WRITES = 2 };

typedef struct Term {
    TermKind kind;
    LLVMTypeRef type;
    unsigned count;
    const struct Term *operands[3];
    Operation operation;
    LLVMValueRef constant;
    const Input *input;
    const Array *array;
    const Mapping *subscripts; /* For a count, the first is its form. */
    Set where;                 /* Where an element is used; or the condition. */
    bool has_accumulator;      /* It holds, or is, the element that its statement writes. */
    Dims dims;                 /* That it varies with. */
    unsigned history;          /* Of its reads, once that is known. */
    /* For generating code: the condition; or, in its own dims, where an element may be read. */
    Condition valid;
} Term;

/* Fills in what follows from the operands and subscripts. */
const Term *term_new(Realm *realm, Term term);

const Term *term_constant(Realm *realm, LLVMValueRef constant);
const Term *term_operation(Realm *realm, Operation operation, const Term *a, const Term *b,
                           const Term *c);

/* As simple as it can be within the domain. */
const Term *term_cases(Set domain, Set condition, const Term *yes, const Term *no);

bool subscripts_equal(const Term *a, const Term *b);

/* Whether two terms have the same kind, operation and so on, whatever their operands and
 * subscripts. */
bool terms_match(const Term *a, const Term *b);
bool terms_equal(const Term *a, const Term *b);

/* What becomes of a term: the same function on a part of its domain, perhaps in other counters. */
typedef struct {
    Set domain;            /* In the new counters. */
    const Mapping *old;    /* In terms of the new; NULL if they are the same. */
    GHashTable *histories; /* For elements; may be NULL. */
    bool is_final;         /* Sets `valid`, under this context. */
    Set context;
} Rewriting;

/* NULL if it is final, and a condition is not plain. */
const Term *term_rewrite(const Term *term, Rewriting rewriting);

/* Adds each term of this kind once, but for accumulators. */
void term_collect(const Term *term, TermKind kind, GPtrArray *found);

/* Whether it calls the C library's square root, which must see no number that it did not. */
bool term_has_root(const Term *term);

/* Counting a shared operand each time. */
unsigned term_size(const Term *term);

/* Of its elements in memory that vary with the dim, takes the first with the most dims. Returns its
 * stride along the dim if that is 1 or -1, and otherwise 0. */
int term_direction(const Term *term, unsigned dim);
