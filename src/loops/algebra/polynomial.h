/* Polynomials in the symbols of affine.h, as addresses such as `i * lda + j` are. Plain values. */
#pragma once

#include "loops/algebra/affine.h"

enum { MOST_MONOMIALS = 64 };

typedef struct {
    uint64_t symbols; /* A byte for each, which is the symbol plus 1; the greatest is highest. */
    int64_t factor;
} Monomial;

#define FOR_EACH_SYMBOL(symbol, monomial)                                                          \
    for (uint64_t symbol##_rest = (monomial).symbols, symbol;                                      \
         symbol##_rest && (symbol = (symbol##_rest & UINT8_MAX) - 1, true); symbol##_rest >>= 8)

typedef struct {
    unsigned count;
    bool is_broken; /* It, or something that it was made from, was too long or too large. */
    Monomial monomials[MOST_MONOMIALS]; /* The greatest `symbols` first. */
} Polynomial;

Polynomial polynomial_of(Affine a);
Polynomial polynomial_constant(int64_t constant);

/* a + factor * b */
Polynomial polynomial_add(Polynomial a, int64_t factor, const Polynomial *b);
Polynomial polynomial_multiply(const Polynomial *a, const Polynomial *b);

bool polynomial_equal(const Polynomial *a, const Polynomial *b);

/* False if it is not affine. `a` may be NULL. */
bool polynomial_to_affine(const Polynomial *p, Affine *a);
bool polynomial_is_constant(const Polynomial *p);

/* A bit for each symbol in it. */
uint64_t polynomial_symbols(const Polynomial *p);

/* Whether no two counters are multiplied. */
bool polynomial_is_linear(const Polynomial *p);

/* What the symbol is multiplied by. */
Polynomial polynomial_factor_of(const Polynomial *p, unsigned symbol);

Polynomial polynomial_with_one_for(const Polynomial *p, uint64_t symbols);

/* The greatest common divisor of its factors, with the sign of the first; 0 if it is 0. */
int64_t polynomial_content(const Polynomial *p);

/* By a divisor of its content. */
Polynomial polynomial_shrink(Polynomial p, int64_t divisor);

/* Takes the nearest affine multiple of the divisor out of `rest`, and returns the multiplier. */
Affine polynomial_divide(Polynomial *rest, const Polynomial *divisor);

/* The most bits, up to `bits`, that symbols may have for sums of a few such values to fit in 64. */
unsigned polynomial_safe_bits(const Polynomial *p, unsigned bits);
