/* A statement's term reaches back to the loads that it is made of, and reads them when it runs. If
 * something overwrites one in between, a further statement saves the value in a scalar. */
#include "loops/model/statements.h"

#include "ir/phi.h"
#include "loops/model/dependences.h"
#include "loops/model/scalars.h"
#include "loops/model/sums.h"
#include "loops/nest/conditions.h"
#include "loops/nest/domains.h"
#include "loops/nest/inputs.h"
#include "loops/nest/numbers.h"

enum { MOST_STATEMENTS = 24, MOST_VISITS = 3000, MOST_PIECES = 4 };

typedef struct {
    Model *model;
    GHashTable *elements;
    Scalars scalars;
    GHashTable *saved; /* A value to its scalar. */
    GHashTable *roots; /* A call to the Set of its points at which some statement takes it. */
    LLVMFastMathFlags extra_flags;
    unsigned visits;
} Reader;

/* Where a value is wanted. */
typedef struct {
    Reader *reader;
    const Write *write;
    Set where;
    bool is_from_outside; /* It is part of a value of an outer loop, which is better saved whole. */
} Need;

/* NULL if a read is overwritten first, or the model is declined. */
static const Term *term_of(Need need, LLVMValueRef value);
static void add_write(Reader *reader, const Write *write);

static const Term *give_up(const Need *need, const char *reason) {
    model_decline(need->reader->model, reason);
    return NULL;
}

static Need narrowed(Need need, Set where) {
    need.where = where;
    return need;
}

/* The element as it was at that moment. */
static const Term *read_at(const Need *need, const Term *element, Moment moment) {
    Term read = *element;
    read.where = need->where;
    FOR_EACH_ITEM (const Write, write, need->reader->scalars.writes)
        if (write->target->array == read.array && !write->is_idle &&
            !set_is_empty(pairs_in_order(
                pairs_in_order(elements_meet(&read, write->target), moment, write->moment, false),
                write->moment, need->write->moment, true)))
            return NULL;
    read.has_accumulator = subscripts_equal(&read, need->write->target);
    return term_new(need->where.realm, read);
}

static const Term *zero_of(const Need *need, LLVMTypeRef type) {
    return term_constant(need->where.realm, LLVMConstNull(type));
}

/* A load or a store has an element for each case of its address. Where it does not run, any value
 * will do. */
static const Term *read_access(const Need *need, LLVMValueRef access, LLVMTypeRef type,
                               Moment moment) {
    const Term *all = zero_of(need, type);
    FOR_EACH_ITEM (const Term, element,
                   (GPtrArray *)g_hash_table_lookup(need->reader->elements, access)) {
        Set where = set_shadow(element->where, dims_below(moment.level->depth));
        Need own = narrowed(*need, set_and(need->where, where));
        if (set_is_empty(own.where))
            continue;
        const Term *one = read_at(&own, element, moment);
        if (!one)
            return NULL;
        all = term_cases(need->where, where, one, all);
    }
    return all;
}

/* From where an earlier store has put it. */
static const Term *read_stored(const Need *need, LLVMValueRef value) {
    const Nest *nest = need->reader->model->nest;
    FOR_EACH_ITEM (const Block, block, nest->blocks) {
        if (!level_holds(block->level, need->write->moment.level) ||
            !flow_dominates(nest->flow, block->block, need->write->block->block))
            continue;
        FOR_EACH_INSTRUCTION (store, block->block) {
            if (!LLVMIsAStoreInst(store) || LLVMGetOperand(store, 0) != value ||
                block->is_conditional)
                continue;
            Moment moment = moment_of(nest, store);
            const Term *read = ++moment.order < need->write->moment.order
                                   ? read_access(need, store, LLVMTypeOf(value), moment)
                                   : NULL;
            if (read)
                return read;
        }
    }
    return NULL;
}

static const Term *read_scalar(const Need *need, LLVMValueRef phi, Moment moment) {
    return read_at(
        need, scalar_element(g_hash_table_lookup(need->reader->scalars.arrays, phi), need->where),
        moment);
}

static const Term *read_after_loop(const Need *need, LLVMValueRef value) {
    const Nest *nest = need->reader->model->nest;
    LLVMValueRef phi = scalar_left_by_loop(nest, value, need->write->moment.level);
    const Level *level = phi ? nest_level_of_phi(nest, phi) : NULL;
    const Term *read = NULL;
    if (level && level->outer && g_hash_table_contains(need->reader->scalars.arrays, phi)) {
        Moment moment = moment_of(nest, LLVMGetFirstInstruction(level->exit));
        moment.order--;
        moment.level = level_holds(moment.level, need->write->moment.level) ? moment.level : NULL;
        read = moment.level ? read_scalar(need, phi, moment) : NULL;
    }
    return read ? read : give_up(need, "a value of an inner loop is used after that loop");
}

static const Term *read_counter(const Need *need, LLVMValueRef phi) {
    Model *model = need->reader->model;
    const Number *number = number_of(model->nest, phi, need->write->moment.level);
    const Term *all = zero_of(need, LLVMTypeOf(phi));
    for (unsigned i = 0; number && i < number->cases->len; i++) {
        const Case *one = number->cases->pdata[i];
        Mapping *form = NEW(model->realm, Mapping, 0);
        if (!polynomial_to_affine(&one->value, form->of))
            break;
        model->symbols |= polynomial_symbols(&one->value);
        all = term_cases(need->where, model_localise(model, one->where),
                         term_new(model->realm, (Term){TERM_COUNT, all->type, .subscripts = form}),
                         all);
        if (i + 1 == number->cases->len)
            return all;
    }
    return give_up(need, "it computes with a counter that is not affine");
}

static const Term *truth(const Need *need, bool is_true) {
    return term_constant(
        need->where.realm,
        LLVMConstInt(LLVMInt1TypeInContext(value_context(need->write->value)), is_true, false));
}

static const Term *select_of(const Need *need, const Term *condition, const Term *yes,
                             const Term *no) {
    if (!condition || !yes || !no)
        return NULL;
    return condition->constant
               ? (LLVMIsNull(condition->constant) ? no : yes)
               : term_operation(need->where.realm, (Operation){LLVMSelect}, condition, yes, no);
}

static const Term *test_of(const Need *need, Set condition) {
    return term_cases(need->where, model_localise(need->reader->model, condition),
                      truth(need, true), truth(need, false));
}

static const Term *predicate_of(const Need *need, const Block *block);

/* Whether control goes this way. */
static const Term *predicate_of_edge(const Need *need, const Block *from, LLVMBasicBlockRef to) {
    Nest *nest = need->reader->model->nest;
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from->block);
    const Term *taken = test_of(need, edge_domain(nest, from, to));
    if (block_branches_on_data(nest, from))
        taken = select_of(need, term_of(*need, LLVMGetCondition(exit)),
                          truth(need, LLVMGetSuccessor(exit, 0) == to),
                          truth(need, LLVMGetSuccessor(exit, 1) == to));
    return select_of(need, predicate_of(need, from), taken, truth(need, false));
}

static const Term *predicate_of(const Need *need, const Block *block) {
    const Nest *nest = need->reader->model->nest;
    if (!block->is_conditional)
        return test_of(need, block->domain);
    if (block_leads_to(nest, block_dominator(nest, block), block))
        return predicate_of(need, block_dominator(nest, block));
    const Term *any = truth(need, false);
    FOR_EACH_LINK (place, nest->flow->predecessors, flow_place(nest->flow, block->block))
        any = select_of(
            need, any, truth(need, true),
            predicate_of_edge(need, nest_block(nest, flow_block(nest->flow, place)), block->block));
    return any;
}

static const Term *cases_of(const Need *need, Set condition, LLVMValueRef yes, LLVMValueRef no) {
    Set first = set_and(need->where, condition), second = set_minus(need->where, condition);
    if (set_is_empty(first) || set_is_empty(second))
        return term_of(*need, set_is_empty(first) ? no : yes);
    const Term *a = term_of(narrowed(*need, first), yes),
               *b = a ? term_of(narrowed(*need, second), no) : NULL;
    return b ? term_cases(need->where, condition, a, b) : NULL;
}

/* From the phi's entries, from this one on. */
static const Term *merge(const Need *need, LLVMValueRef phi, unsigned entry) {
    Model *model = need->reader->model;
    if (entry == LLVMCountIncoming(phi))
        return zero_of(need, LLVMTypeOf(phi));
    const Block *from = nest_block(model->nest, LLVMGetIncomingBlock(phi, entry));
    LLVMBasicBlockRef to = LLVMGetInstructionParent(phi);
    Set edge = model_localise(model, edge_domain(model->nest, from, to));
    Need own = narrowed(*need, set_and(need->where, edge)),
         others = narrowed(*need, set_minus(need->where, edge));
    if (set_is_empty(own.where))
        return merge(need, phi, entry + 1);
    const Term *yes = term_of(own, LLVMGetIncomingValue(phi, entry));
    if (entry + 1 < LLVMCountIncoming(phi) &&
        (from->is_conditional || block_branches_on_data(model->nest, from)))
        yes = select_of(need, predicate_of_edge(&own, from, to), yes, merge(&own, phi, entry + 1));
    const Term *no = !yes || set_is_empty(others.where) ? yes : merge(&others, phi, entry + 1);
    return no ? term_cases(need->where, edge, yes, no) : NULL;
}

static void note_root(const Need *need, LLVMValueRef call) {
    Model *model = need->reader->model;
    const Set *others = g_hash_table_lookup(need->reader->roots, call);
    Set points = set_shadow(need->where, dims_below(nest_home(model->nest, call)->level->depth));
    points = others ? set_or(points, *others) : points;
    g_hash_table_insert(need->reader->roots, call, set_stored(points));
}

/* Or errno could be lost. */
static bool takes_every_root(const Reader *reader) {
    FOR_EACH_ITEM (const Block, block, reader->model->nest->blocks) {
        Set domain = model_domain(reader->model, block);
        FOR_EACH_INSTRUCTION (call, block->block) {
            const Set *taken = g_hash_table_lookup(reader->roots, call);
            if (call_is_root(call) && !set_is_subset(domain, taken ? *taken : set_none(domain)))
                return false;
        }
    }
    return true;
}

static const Term *operate(const Need *need, LLVMValueRef value) {
    const Nest *nest = need->reader->model->nest;
    LLVMOpcode opcode = opcode_of(value);
    Term term = {TERM_OPERATION, LLVMTypeOf(value), argument_count(value), .operation = {opcode}};
    if (value_may_trap(value) &&
        !(opcode == LLVMSDiv && LLVMGetOperand(value, 1) == LLVMConstAllOnes(term.type)))
        return give_up(need, "it divides integers by a variable or a negative number");
    if (call_is_root(value) && nest_home(nest, value)->is_conditional)
        return give_up(need, "it takes a square root under a test of data");
    term.operation.detail = opcode == LLVMCall ? LLVMGetIntrinsicID(direct_callee(value))
                                               : (unsigned)LLVMGetICmpPredicate(value) |
                                                     (unsigned)LLVMGetFCmpPredicate(value);
    term.operation.root = call_is_root(value) ? direct_callee(value) : NULL;
    if (term.operation.root)
        note_root(need, value);
    if (LLVMCanValueUseFastMathFlags(value))
        term.operation.flags = LLVMGetFastMathFlags(value) | need->reader->extra_flags;
    for (unsigned i = 0; i < term.count; i++)
        if (!(term.operands[i] = term_of(*need, LLVMGetOperand(value, i))))
            return NULL;
    /* Lanes that are not in use could hold the one number that overflows. */
    if (value_may_trap(value))
        return term_operation(need->where.realm, (Operation){LLVMSub}, zero_of(need, term.type),
                              term.operands[0], NULL);
    return term_new(need->where.realm, term);
}

static const Term *take_apart(const Need *need, LLVMValueRef value) {
    Model *model = need->reader->model;
    Nest *nest = model->nest;
    if (LLVMIsALoadInst(value))
        return read_access(need, value, LLVMTypeOf(value), moment_of(nest, value));
    if (nest_level_of_phi(nest, value))
        return phi_is_counter(nest, value) ? read_counter(need, value)
                                           : read_scalar(need, value, moment_of(nest, value));
    if (LLVMIsAPHINode(value))
        return merge(need, value, 0);
    const Set *condition = LLVMIsASelectInst(value) ? condition_of(nest, LLVMGetOperand(value, 0),
                                                                   nest_home(nest, value)->level)
                                                    : NULL;
    return condition ? cases_of(need, model_localise(model, *condition), LLVMGetOperand(value, 1),
                                LLVMGetOperand(value, 2))
                     : operate(need, value);
}

static const Term *save(const Need *need, LLVMValueRef value) {
    Reader *reader = need->reader;
    Model *model = reader->model;
    if (!g_hash_table_contains(reader->saved, value)) {
        const Block *home = nest_home(model->nest, value);
        const Array *scalar = scalar_new(model, LLVMTypeOf(value), home->level->depth);
        Moment moment = moment_of(model->nest, value);
        moment.order++;
        g_hash_table_insert(reader->saved, value, (void *)scalar);
        add_write(reader,
                  &(Write){scalar_element(scalar, model_domain(model, home)), value, home, moment});
    }
    const Term *element = scalar_element(g_hash_table_lookup(reader->saved, value), need->where);
    return element->array == need->write->target->array
               ? give_up(need, "its scalars are too intricate")
               : element;
}

static const Term *term_of(Need need, LLVMValueRef value) {
    Model *model = need.reader->model;
    if (model->reason || ++need.reader->visits > MOST_VISITS)
        return give_up(&need, "its expressions are too long");
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsUndef(value))
        return LLVMIsUndef(value) ? zero_of(&need, LLVMTypeOf(value))
                                  : term_constant(model->realm, value);
    if (nature_of(model->nest, value) == NATURE_FIXED) {
        const Input *input = input_find(model->nest, (Input){value, INPUT_DATUM});
        return input ? term_new(model->realm, (Term){TERM_INPUT, LLVMTypeOf(value), .input = input})
                     : give_up(&need, "its scalars are too intricate");
    }
    const Level *level = nest_home(model->nest, value)->level;
    if (!level_holds(level, need.write->moment.level))
        return read_after_loop(&need, value);
    bool may_save =
        !need.is_from_outside && (level != need.write->moment.level || LLVMIsALoadInst(value) ||
                                  nest_level_of_phi(model->nest, value));
    const Term *term = LLVMIsALoadInst(value) ? NULL : read_stored(&need, value);
    Need inner = need;
    inner.is_from_outside |= level != need.write->moment.level;
    term = term ? term : take_apart(&inner, value);
    return term || !may_save || model->reason ? term : save(&need, value);
}

/* One that is better decided once for the statement than for each operand; or NULL. */
static const Term *find_fork(const Term *value, Dims dims) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    term_collect(value, TERM_CASES, all);
    FOR_EACH_ITEM (const Term, cases, all)
        if (cases == value || cases->has_accumulator || cases->dims == dims || term_has_root(cases))
            return cases;
    return NULL;
}

/* Each convex piece of each side of a fork is a statement. */
static void add_statements(Model *model, const Write *write, const Term *value, Set domain) {
    if ((value->has_accumulator && value->kind == TERM_ELEMENT) ||
        model->statements->len > MOST_STATEMENTS || realm_is_spent(model->realm))
        return;
    const Term *fork = find_fork(value, dims_below(write->moment.level->depth));
    for (unsigned side = 0; fork && side < 2; side++) {
        Set part = (side ? set_minus : set_and)(domain, fork->where);
        if (!set_is_empty(part))
            add_statements(model, write, term_rewrite(value, (Rewriting){part}), part);
    }
    if (fork)
        return;
    GPtrArray *pieces = set_pieces(domain);
    if (pieces->len > MOST_PIECES || !set_is_plain(domain))
        model_decline(model, "a statement's domain has strides or holes");
    FOR_EACH_ITEM (const Set, piece, pieces) {
        Statement *statement =
            NEW(model->realm, Statement, term_rewrite(write->target, (Rewriting){*piece}),
                term_rewrite(value, (Rewriting){*piece}), *piece, write->moment);
        statement->is_reduction = term_is_reduction(statement->value);
        g_ptr_array_add(model->statements, statement);
    }
}

static void add_write(Reader *reader, const Write *write) {
    Need need = {reader, write, write->target->where};
    const Term *value = term_of(need, write->value);
    if (value && write->block->is_conditional && write->target->array->base)
        value = select_of(&need, predicate_of(&need, write->block), value,
                          read_at(&need, write->target, write->moment));
    if (!value || (write->is_idle && (value->kind != TERM_ELEMENT || !value->has_accumulator)))
        model_decline(reader->model, "its scalars are too intricate");
    else
        add_statements(reader->model, write, value, need.where);
}

static int compare_statements(const void *a, const void *b) {
    return (int)(*(Statement *const *)a)->moment.order -
           (int)(*(Statement *const *)b)->moment.order;
}

bool statements_find(Model *model, GHashTable *elements, bool reassociates_anyway) {
    Reader reader = {model,
                     elements,
                     scalars_expand(model, elements),
                     realm_table(model->realm),
                     realm_table(model->realm),
                     reassociates_anyway ? LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros |
                                               LLVMFastMathAllowReciprocal
                                         : 0};
    FOR_EACH_ITEM (const Write, write, reader.scalars.writes)
        if (!model->reason)
            add_write(&reader, write);
    if (!takes_every_root(&reader))
        model_decline(model, "it takes square roots that it does not use");
    g_ptr_array_sort(model->statements, compare_statements);
    if (model->statements->len == 0 || model->statements->len > MOST_STATEMENTS)
        model_decline(model,
                      model->statements->len ? "it has too many statements" : "it writes nothing");
    return !model->reason;
}
