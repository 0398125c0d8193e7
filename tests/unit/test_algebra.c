/* Polynomials against their values, and which isl is linked. */
#include "check.h"

#include "loops/algebra/polynomial.h"
#include "support/random.h"

#include <isl/version.h>

enum { USED = 3, LARGEST = 9 };

static int64_t value_of(const Polynomial *p, const int64_t *sizes) {
    int64_t sum = 0;
    for (unsigned i = 0; i < p->count; i++) {
        int64_t product = p->monomials[i].factor;
        FOR_EACH_SYMBOL (symbol, p->monomials[i])
            product *= sizes[symbol - FIRST_SIZE];
        sum += product;
    }
    return sum;
}

static Polynomial draw_affine(GRand *random) {
    Affine a = affine_constant(g_rand_int_range(random, -LARGEST, LARGEST));
    for (unsigned i = 0; i < USED; i++)
        a.of[FIRST_SIZE + i] = g_rand_int_range(random, -2, 3);
    return polynomial_of(a);
}

TEST(products_and_quotients_keep_their_values) {
    g_autoptr(GRand) random = random_new(1);
    for (int round = 0; round < 2000; round++) {
        int64_t sizes[USED];
        for (unsigned i = 0; i < USED; i++)
            sizes[i] = g_rand_int_range(random, -LARGEST, LARGEST);
        Polynomial a = draw_affine(random), b = draw_affine(random), c = draw_affine(random);
        Polynomial product = polynomial_multiply(&a, &b), whole = polynomial_add(product, 3, &c),
                   rest = whole;
        assert_int_equal(value_of(&whole, sizes),
                         value_of(&a, sizes) * value_of(&b, sizes) + 3 * value_of(&c, sizes));
        if (b.count == 0)
            continue;
        Polynomial quotient = polynomial_of(polynomial_divide(&rest, &b));
        assert_int_equal(value_of(&whole, sizes),
                         value_of(&quotient, sizes) * value_of(&b, sizes) + value_of(&rest, sizes));
        quotient = polynomial_of(polynomial_divide(&product, &b));
        assert_true(product.count == 0 && polynomial_equal(&quotient, &a));
    }
}

TEST(what_could_overflow_is_broken) {
    Polynomial large = polynomial_constant(INT64_C(1) << 39);
    assert_false(large.is_broken);
    assert_true(polynomial_multiply(&large, &large).is_broken);
}

/* libLLVM exports a copy of its own, which names the kind of its integers. */
TEST(isl_is_the_systems) {
    assert_null(strstr(isl_version(), "IMath"));
}

int main(void) {
    return RUN(cmocka_unit_test(products_and_quotients_keep_their_values),
               cmocka_unit_test(what_could_overflow_is_broken),
               cmocka_unit_test(isl_is_the_systems));
}
