/* A phi that starts from another shares its array, as the source's variable did. That is right
 * whatever else uses either, since statements.c checks every read against every write. */
#include "loops/model/scalars.h"

#include "ir/phi.h"
#include "loops/model/arrays.h"
#include "loops/nest/inputs.h"

Moment moment_of(const Nest *nest, LLVMValueRef instruction) {
    return (Moment){nest_home(nest, instruction)->level, MOMENTS * nest_order(nest, instruction)};
}

const Array *scalar_new(Model *model, LLVMTypeRef type, unsigned depth) {
    Array *scalar = array_new(model, type, NULL);
    scalar->rank = depth;
    scalar->is_written = true;
    return scalar;
}

const Term *scalar_element(const Array *scalar, Set where) {
    Mapping counters = mapping_identity();
    return term_new(where.realm,
                    (Term){TERM_ELEMENT, scalar->type, .array = scalar,
                           .subscripts = realm_copy(where.realm, &counters, sizeof counters),
                           .where = where});
}

static bool is_scalar(const Nest *nest, LLVMValueRef value) {
    return nest_level_of_phi(nest, value) && !phi_is_counter(nest, value);
}

LLVMValueRef scalar_left_by_loop(const Nest *nest, LLVMValueRef value, const Level *place) {
    for (const Level *level = nest_home(nest, value)->level; level && !level_holds(level, place);
         level = level->outer) {
        FOR_EACH_PHI (phi, level->header)
            if (is_scalar(nest, phi) &&
                value == (level->exiting == level->latch ? phi_value(phi, level->latch) : phi))
                return phi;
        if (level->exiting != level->latch)
            break;
    }
    return NULL;
}

/* The scalar that holds a value, as seen from a loop; or NULL. */
static const Array *holder_of(const Nest *nest, const Scalars *scalars, LLVMValueRef value,
                              const Level *place) {
    const Block *home = nest_home(nest, value);
    return !home ? NULL
                 : g_hash_table_lookup(scalars->arrays,
                                       level_holds(home->level, place)
                                           ? value
                                           : scalar_left_by_loop(nest, value, place));
}

static void expand(Model *model, const Scalars *scalars, const Level *level) {
    const Nest *nest = model->nest;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH_PHI (phi, level->header) {
        if (!is_scalar(nest, phi))
            continue;
        if (!level->outer) {
            model_decline(model, "its outermost loop carries a scalar");
            return;
        }
        const Array *array =
            holder_of(nest, scalars, phi_value(phi, level->preheader), level->outer);
        if (!array || !g_hash_table_add(taken, (void *)array))
            array = scalar_new(model, LLVMTypeOf(phi), level->depth - 1);
        g_hash_table_insert(scalars->arrays, phi, (void *)array);
    }
}

static void add_copies(Model *model, const Scalars *scalars, const Block *block,
                       LLVMBasicBlockRef header) {
    const Nest *nest = model->nest;
    Moment moment = moment_of(nest, LLVMGetBasicBlockTerminator(block->block));
    FOR_EACH_PHI (phi, header) {
        const Array *array = g_hash_table_lookup(scalars->arrays, phi);
        LLVMValueRef value = phi_value(phi, block->block);
        moment.order++;
        if (array && !set_is_empty(model_domain(model, block)))
            g_ptr_array_add(scalars->writes,
                            NEW(model->realm, Write,
                                scalar_element(array, model_domain(model, block)), value, block,
                                moment, holder_of(nest, scalars, value, block->level) == array));
    }
}

Scalars scalars_expand(Model *model, GHashTable *elements) {
    const Nest *nest = model->nest;
    Scalars scalars = {realm_table(model->realm), realm_list(model->realm)};
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        if (block->block == block->level->header && !set_is_empty(model_domain(model, block)))
            expand(model, &scalars, block->level);
    FOR_EACH_ITEM (const Block, block, nest->blocks) {
        FOR_EACH_INSTRUCTION (store, block->block)
            if (LLVMIsAStoreInst(store))
                FOR_EACH_ITEM (const Term, target,
                               (GPtrArray *)g_hash_table_lookup(elements, store))
                    g_ptr_array_add(scalars.writes,
                                    NEW(model->realm, Write, target, LLVMGetOperand(store, 0),
                                        block, moment_of(nest, store)));
        FOR_EACH_LINK (place, nest->flow->successors, flow_place(nest->flow, block->block)) {
            const Block *next = nest_block(nest, flow_block(nest->flow, place));
            if (next && next->block == next->level->header)
                add_copies(model, &scalars, block, next->block);
        }
    }
    return scalars;
}
