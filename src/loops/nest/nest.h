/* A loop with loops inside it, as the IR has it: where each block runs, and what its integers and
 * addresses are, in terms of its counters and its inputs. Counters rise by 1 as time goes on. */
#pragma once

#include "ir/flow.h"
#include "loops/algebra/polynomial.h"
#include "loops/algebra/set.h"
#include "support/hash.h"

/* One of its loops. */
typedef struct Level {
    const struct Level *outer;
    unsigned depth; /* Counting itself. */
    LLVMBasicBlockRef preheader, header, latch, exiting, exit;
} Level;

typedef struct {
    LLVMBasicBlockRef block;
    const Level *level;
    Set domain;          /* Deeper counters are free. */
    bool is_conditional; /* Within its domain, data decide whether it runs. */
} Block;

typedef enum {
    INPUT_SIZE,  /* An integer in a bound or an address. */
    INPUT_FLAG,  /* A condition, which counts as a size of 0 or 1. */
    INPUT_BASE,  /* Of an array. */
    INPUT_DATUM, /* Any other operand. */
} InputKind;

/* A value that is the same throughout the nest, though it may be computed inside. */
typedef struct {
    LLVMValueRef value;
    InputKind kind;
    int64_t divisor; /* If not 0, the input is the value divided by this. */
    unsigned number; /* Among the inputs. */
    unsigned symbol; /* Of a size or a flag. */
} Input;

typedef struct {
    Set where;
    Polynomial value;
} Case;

/* An integer, which is right but for wrapping; or bytes from a base. */
typedef struct {
    GPtrArray *cases; /* They do not overlap. */
    const Input *base;
    bool is_exact; /* Read as signed, it has not wrapped. */
} Number;

/* Something that must hold wherever a block runs, or else the numbers are wrong. */
typedef struct {
    const Block *block; /* NULL for anywhere. */
    Set where;
    Polynomial bound; /* It must not be negative. */
} Demand;

typedef struct {
    Realm *realm;
    LLVMValueRef function;
    Flow *flow;
    const Level *root;
    unsigned depth;
    Set universe;
    GPtrArray *blocks; /* In the order that they run. */
    GHashTable *by_block;
    GHashTable *orders; /* An instruction to its place in that order, from 1. */
    GPtrArray *inputs;
    unsigned sizes; /* With the flags. */
    GPtrArray *demands;
    unsigned bits; /* No arithmetic overflows if sizes and counters have no more. */
    /* What is known of its values. */
    GHashTable *varying, *natures, *computations, *numbers, *conditions;
    GHashTable *counts; /* An inner loop to the Number of its iterations. */
    const char *reason; /* Why it cannot be transformed, or NULL. */
} Nest;

/* The greatest size for which its Numbers hold. */
static inline int64_t nest_limit(const Nest *nest) {
    return INT64_C(1) << (nest->bits - 1);
}

/* The headers of the loops that hold others, in the function's order. */
GPtrArray *nests_list(LLVMValueRef function);

/* It lives in the realm. The function must be as nests_prepare leaves it. */
Nest *nest_open(Realm *realm, LLVMBasicBlockRef header);

/* Changes with most edits. One that it misses costs speed at worst. */
Hash nest_hash(const Nest *nest);

/* Keeps the first reason, and returns false. */
bool nest_decline(Nest *nest, const char *reason);

/* NULL for what is not inside. */
const Block *nest_block(const Nest *nest, LLVMBasicBlockRef block);
const Block *nest_home(const Nest *nest, LLVMValueRef value);
const Level *nest_level(const Nest *nest, LLVMValueRef value);

unsigned nest_order(const Nest *nest, LLVMValueRef instruction);

/* The loop that the block of a phi heads, or NULL. */
const Level *nest_level_of_phi(const Nest *nest, LLVMValueRef value);

/* Whether `inner`, which may be NULL, is the level or lies in it. */
bool level_holds(const Level *level, const Level *inner);
unsigned level_common_depth(const Level *a, const Level *b);

/* To the C library's square root, which may set errno. */
bool call_is_root(LLVMValueRef call);
