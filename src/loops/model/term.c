/* Trees are small, so shared operands are simply visited again. */
#include "loops/model/term.h"

static unsigned rank_of(const Term *term) {
    return term->kind == TERM_ELEMENT ? term->array->rank : term->kind == TERM_COUNT;
}

const Term *term_new(Realm *realm, Term term) {
    term.dims =
        term.kind == TERM_CASES ? (Dims)set_symbols(term.where) & dims_below(MOST_DEPTH) : 0;
    for (unsigned i = 0; i < rank_of(&term); i++)
        term.dims |= affine_dims(&term.subscripts->of[i]);
    if (term.count) {
        term.has_accumulator = false;
        term.history = 0;
    }
    for (unsigned i = 0; i < term.count; i++) {
        term.dims |= term.operands[i]->dims;
        term.has_accumulator |= term.operands[i]->has_accumulator;
        term.history |= term.operands[i]->history;
    }
    return realm_copy(realm, &term, sizeof term);
}

const Term *term_constant(Realm *realm, LLVMValueRef constant) {
    return term_new(realm, (Term){TERM_CONSTANT, LLVMTypeOf(constant), .constant = constant});
}

const Term *term_operation(Realm *realm, Operation operation, const Term *a, const Term *b,
                           const Term *c) {
    return term_new(realm, (Term){TERM_OPERATION,
                                  (c ? c : a)->type,
                                  c   ? 3U
                                  : b ? 2U
                                      : 1U,
                                  {a, b, c},
                                  operation});
}

const Term *term_cases(Set domain, Set condition, const Term *yes, const Term *no) {
    if (set_is_subset(domain, condition) || (yes->kind == TERM_CONSTANT && terms_equal(yes, no)) ||
        (yes->has_accumulator && !yes->count && terms_equal(yes, no)))
        return yes;
    if (set_is_empty(set_and(domain, condition)))
        return no;
    return term_new(
        domain.realm,
        (Term){TERM_CASES, yes->type, 2, {yes, no}, .where = set_gist(condition, domain)});
}

bool subscripts_equal(const Term *a, const Term *b) {
    bool are_equal = a->array == b->array;
    for (unsigned i = 0; are_equal && i < rank_of(a); i++)
        are_equal = affine_equal(&a->subscripts->of[i], &b->subscripts->of[i]);
    return are_equal;
}

bool terms_match(const Term *a, const Term *b) {
    return a->kind == b->kind && a->type == b->type && a->count == b->count &&
           a->operation.opcode == b->operation.opcode &&
           a->operation.detail == b->operation.detail && a->operation.flags == b->operation.flags &&
           a->operation.root == b->operation.root && a->constant == b->constant &&
           a->input == b->input && a->array == b->array &&
           a->has_accumulator == b->has_accumulator &&
           (a->kind != TERM_CASES || set_equal(a->where, b->where));
}

bool terms_equal(const Term *a, const Term *b) {
    bool are_equal = terms_match(a, b) && subscripts_equal(a, b);
    for (unsigned i = 0; are_equal && i < a->count; i++)
        are_equal = terms_equal(a->operands[i], b->operands[i]);
    return are_equal;
}

static Set move(Set set, const Rewriting *rewriting) {
    return rewriting->old ? set_pull(set, rewriting->old) : set;
}

/* False if it is not plain. */
static bool describe(Term *term, Set set, const Rewriting *rewriting) {
    if (rewriting->is_final)
        term->valid = set_condition(set_gist(set, rewriting->context));
    return !rewriting->is_final || set_is_plain(set);
}

static const Term *rewrite_cases(const Term *term, Rewriting rewriting) {
    Set domain = rewriting.domain, condition = move(term->where, &rewriting);
    if (set_is_subset(domain, condition))
        return term_rewrite(term->operands[0], rewriting);
    rewriting.domain = set_minus(domain, condition);
    const Term *no = term_rewrite(term->operands[1], rewriting);
    rewriting.domain = set_and(domain, condition);
    if (set_is_empty(rewriting.domain))
        return no;
    const Term *yes = term_rewrite(term->operands[0], rewriting);
    Term cases = {TERM_CASES, term->type, 2, {yes, no}, .where = set_gist(condition, domain)};
    return yes && no && describe(&cases, cases.where, &rewriting) ? term_new(domain.realm, cases)
                                                                  : NULL;
}

static const Term *rewrite_leaf(Term term, const Term *old, const Rewriting *rewriting) {
    Realm *realm = rewriting->domain.realm;
    if (rewriting->old) {
        Mapping *subscripts = realm_copy(realm, term.subscripts, sizeof *subscripts);
        for (unsigned i = 0; i < rank_of(&term); i++)
            subscripts->of[i] = affine_map(subscripts->of[i], rewriting->old);
        term.subscripts = subscripts;
    }
    if (term.kind == TERM_COUNT)
        return term_new(realm, term);
    term.where = rewriting->domain;
    if (rewriting->histories)
        term.history = GPOINTER_TO_UINT(g_hash_table_lookup(rewriting->histories, old));
    Term *element = (Term *)term_new(realm, term);
    return !rewriting->is_final ||
                   describe(element, set_shadow(term.where, element->dims), rewriting)
               ? element
               : NULL;
}

const Term *term_rewrite(const Term *term, Rewriting rewriting) {
    if (term->kind == TERM_CASES)
        return rewrite_cases(term, rewriting);
    if (term->subscripts)
        return rewrite_leaf(*term, term, &rewriting);
    Term copy = *term;
    for (unsigned i = 0; i < term->count; i++)
        if (!(copy.operands[i] = term_rewrite(term->operands[i], rewriting)))
            return NULL;
    return term->count ? term_new(rewriting.domain.realm, copy) : term;
}

void term_collect(const Term *term, TermKind kind, GPtrArray *found) {
    if (term->kind == kind && (term->count || !term->has_accumulator) &&
        !g_ptr_array_find(found, term, NULL))
        g_ptr_array_add(found, (void *)term);
    for (unsigned i = 0; i < term->count; i++)
        term_collect(term->operands[i], kind, found);
}

bool term_has_root(const Term *term) {
    bool has = term->operation.root;
    for (unsigned i = 0; i < term->count; i++)
        has |= term_has_root(term->operands[i]);
    return has;
}

unsigned term_size(const Term *term) {
    unsigned size = 1;
    for (unsigned i = 0; i < term->count; i++)
        size += term_size(term->operands[i]);
    return size;
}

/* How far, in elements, an element lies from that of the iteration before along a dimension. */
static Polynomial element_stride(const Term *element, unsigned dim) {
    Polynomial stride = {};
    for (unsigned i = 0; element->array->base && i < element->array->rank; i++)
        stride =
            polynomial_add(stride, element->subscripts->of[i].of[dim], &element->array->strides[i]);
    return stride;
}

int term_direction(const Term *term, unsigned dim) {
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    term_collect(term, TERM_ELEMENT, elements);
    const Term *widest = NULL;
    FOR_EACH_ITEM (const Term, element, elements)
        if ((element->dims & DIM(dim)) && element->array->base &&
            (!widest || dims_count(element->dims) > dims_count(widest->dims)))
            widest = element;
    Polynomial stride = widest ? element_stride(widest, dim) : (Polynomial){};
    int64_t factor = polynomial_is_constant(&stride) ? polynomial_content(&stride) : 0;
    return factor == 1 || factor == -1 ? (int)factor : 0;
}
