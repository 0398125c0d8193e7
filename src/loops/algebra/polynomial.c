/* Comparing monomials as numbers orders them by degree and then by their symbols, which is an order
 * that multiplication keeps. Division needs that. */
#include "loops/algebra/polynomial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEGREE = 6, SAFE_BITS = 58 };
static const int64_t LARGEST_FACTOR = INT64_C(1) << 40;

static unsigned degree_of(uint64_t symbols) {
    return symbols ? (unsigned)(71 - __builtin_clzll(symbols)) / 8 : 0;
}

static uint64_t times_symbol(uint64_t symbols, uint64_t symbol) {
    if (!symbols || (symbols & UINT8_MAX) > symbol)
        return symbols << 8 | (symbol + 1);
    return times_symbol(symbols >> 8, symbol) << 8 | (symbols & UINT8_MAX);
}

/* False if it does not hold the symbol. */
static bool take_symbol(uint64_t *symbols, uint64_t wanted) {
    uint64_t rest = 0;
    bool is_found = false;
    FOR_EACH_SYMBOL (symbol, (Monomial){*symbols}) {
        rest = symbol == wanted && !is_found ? rest : times_symbol(rest, symbol);
        is_found |= symbol == wanted;
    }
    *symbols = rest;
    return is_found;
}

static void include(Polynomial *p, uint64_t symbols, int64_t factor, int64_t multiplier) {
    unsigned at = 0;
    while (at < p->count && p->monomials[at].symbols > symbols)
        at++;
    Monomial *place = p->monomials + at;
    bool is_new = at == p->count || place->symbols != symbols;
    p->is_broken |= __builtin_mul_overflow(factor, multiplier, &factor) ||
                    factor > LARGEST_FACTOR || factor < -LARGEST_FACTOR ||
                    (is_new ? p->count == MOST_MONOMIALS : llabs(place->factor) > LARGEST_FACTOR);
    if (p->is_broken || factor == 0)
        return;
    if (is_new) {
        memmove(place + 1, place, (p->count++ - at) * sizeof *place);
        *place = (Monomial){symbols, factor};
    } else if ((place->factor += factor) == 0) {
        memmove(place, place + 1, (--p->count - at) * sizeof *place);
    }
}

Polynomial polynomial_constant(int64_t constant) {
    Polynomial p = {};
    include(&p, 0, constant, 1);
    return p;
}

Polynomial polynomial_of(Affine a) {
    Polynomial p = polynomial_constant(a.constant);
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
        include(&p, symbol + 1, a.of[symbol], 1);
    return p;
}

Polynomial polynomial_add(Polynomial a, int64_t factor, const Polynomial *b) {
    a.is_broken |= b->is_broken;
    for (unsigned i = 0; i < b->count; i++)
        include(&a, b->monomials[i].symbols, b->monomials[i].factor, factor);
    return a;
}

Polynomial polynomial_multiply(const Polynomial *a, const Polynomial *b) {
    Polynomial product = {.is_broken = a->is_broken || b->is_broken};
    for (unsigned i = 0; i < a->count; i++) {
        for (unsigned j = 0; j < b->count; j++) {
            uint64_t symbols = a->monomials[i].symbols;
            product.is_broken |=
                degree_of(symbols) + degree_of(b->monomials[j].symbols) > MOST_DEGREE;
            FOR_EACH_SYMBOL (symbol, b->monomials[j])
                symbols = times_symbol(symbols, symbol);
            include(&product, symbols, a->monomials[i].factor, b->monomials[j].factor);
        }
    }
    return product;
}

bool polynomial_equal(const Polynomial *a, const Polynomial *b) {
    return !a->is_broken && !b->is_broken && a->count == b->count &&
           memcmp(a->monomials, b->monomials, a->count * sizeof *a->monomials) == 0;
}

bool polynomial_to_affine(const Polynomial *p, Affine *a) {
    if (p->is_broken || (p->count && degree_of(p->monomials[0].symbols) > 1))
        return false;
    if (a)
        *a = (Affine){};
    for (const Monomial *one = p->monomials; a && one < p->monomials + p->count; one++)
        *(one->symbols ? &a->of[one->symbols - 1] : &a->constant) = one->factor;
    return true;
}

bool polynomial_is_constant(const Polynomial *p) {
    return !p->is_broken && !polynomial_symbols(p);
}

uint64_t polynomial_symbols(const Polynomial *p) {
    uint64_t symbols = 0;
    for (unsigned i = 0; i < p->count; i++)
        FOR_EACH_SYMBOL (symbol, p->monomials[i])
            symbols |= UINT64_C(1) << symbol;
    return symbols;
}

bool polynomial_is_linear(const Polynomial *p) {
    for (unsigned i = 0; i < p->count; i++) {
        unsigned counters = 0;
        FOR_EACH_SYMBOL (symbol, p->monomials[i])
            counters += symbol < FIRST_SIZE;
        if (counters > 1)
            return false;
    }
    return !p->is_broken;
}

Polynomial polynomial_factor_of(const Polynomial *p, unsigned symbol) {
    Polynomial factor = {.is_broken = p->is_broken};
    for (unsigned i = 0; i < p->count; i++) {
        Monomial one = p->monomials[i];
        if (take_symbol(&one.symbols, symbol))
            include(&factor, one.symbols, one.factor, 1);
    }
    return factor;
}

Polynomial polynomial_with_one_for(const Polynomial *p, uint64_t symbols) {
    Polynomial result = {.is_broken = p->is_broken};
    for (unsigned i = 0; i < p->count; i++) {
        uint64_t rest = 0;
        FOR_EACH_SYMBOL (symbol, p->monomials[i])
            rest = symbols >> symbol & 1 ? rest : times_symbol(rest, symbol);
        include(&result, rest, p->monomials[i].factor, 1);
    }
    return result;
}

int64_t polynomial_content(const Polynomial *p) {
    int64_t content = 0;
    for (unsigned i = 0; i < p->count; i++) {
        for (int64_t other = llabs(p->monomials[i].factor); other;) {
            int64_t rest = content % other;
            content = other;
            other = rest;
        }
    }
    return p->count && p->monomials[0].factor < 0 ? -content : content;
}

Polynomial polynomial_shrink(Polynomial p, int64_t divisor) {
    for (unsigned i = 0; i < p.count; i++)
        p.monomials[i].factor /= divisor;
    return p;
}

/* The affine multiple of `head` that is nearest to a monomial; 0 if there is none. */
static Affine ratio_of(Monomial one, Monomial head) {
    FOR_EACH_SYMBOL (symbol, head)
        if (!take_symbol(&one.symbols, symbol))
            return (Affine){};
    return degree_of(one.symbols) > 1
               ? (Affine){}
               : affine_scale(llround((double)one.factor / (double)head.factor),
                              one.symbols ? affine_symbol((unsigned)one.symbols - 1)
                                          : affine_constant(1));
}

Affine polynomial_divide(Polynomial *rest, const Polynomial *divisor) {
    Affine quotient = {};
    uint64_t done = UINT64_MAX;
    for (unsigned at = 0; at < rest->count && !rest->is_broken;) {
        Monomial one = rest->monomials[at++];
        if (one.symbols >= done)
            continue;
        Affine ratio = ratio_of(one, divisor->monomials[0]);
        Polynomial multiplier = polynomial_of(ratio);
        Polynomial multiple = polynomial_multiply(&multiplier, divisor);
        quotient = affine_add(quotient, 1, ratio);
        *rest = polynomial_add(*rest, -1, &multiple);
        done = one.symbols;
        at = 0;
    }
    return quotient;
}

unsigned polynomial_safe_bits(const Polynomial *p, unsigned bits) {
    double most = 0;
    for (const Monomial *one = p->monomials; one < p->monomials + p->count; one++)
        most += ldexp(fabs((double)one->factor), (int)(bits * degree_of(one->symbols)));
    return bits == 0 || most < ldexp(1, SAFE_BITS) ? bits : polynomial_safe_bits(p, bits - 1);
}
