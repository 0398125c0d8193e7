/* A kernel is final when it is made, so that the one which ships is the one that was timed. */
#include "loops/transform.h"

#include "loops/code/kernel.h"
#include "loops/nest/prepare.h"

static const Pipeline FINISH = {"sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>"
                                ",loop-mssa(licm<no-allowspeculation>),"
                                "early-cse<memssa>,dse,adce,simplifycfg"};

static bool suits(const Shape *shape, const Input *input) {
    int64_t value = shape->of[input->symbol - FIRST_SIZE];
    return shape_gives(shape, input->symbol) ? -MOST_WORK <= value && value <= MOST_WORK
                                             : input->kind != INPUT_FLAG;
}

const Model *nest_model(Nest *nest, const Shape *shape, bool reassociates_anyway) {
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        if (input->symbol && !suits(shape, input))
            return NULL;
    const Model *model = model_build(nest, shape, reassociates_anyway);
    return model->reason ? NULL : model;
}

void variant_try(const Entrance *entrance, const Variant *variant, const Model *model,
                 const GPtrArray *plans) {
    Code code = entrance->code;
    LLVMBasicBlockRef otherwise = code_block(&code);
    realm_renew(model->realm);
    code_require(&code, guard_sizes(&code, model), otherwise);
    if (variant->least_work)
        code_require(&code,
                     index_at_least(&code, guard_extents(&code, model).work,
                                    index_constant(variant->least_work)),
                     otherwise);
    LLVMValueRef is_sound = guard_arithmetic(&code, model);
    code_require(&code, is_sound, otherwise);
    guard_overlap(&code, model, entrance->inputs, entrance->watches, otherwise);
    bool may_run = !truth_is(is_sound, false) && !realm_is_spent(model->realm);
    LLVMBuildCondBr(code.builder,
                    may_run ? kernel_call(&code, model, plans, entrance->inputs)
                            : truth_constant(&code, false),
                    entrance->after, otherwise);
    LLVMPositionBuilderAtEnd(code.builder, otherwise);
}

static void visit_function(LLVMValueRef function, const GArray *variants, const Target *target,
                           NestVisitor visit, void *data) {
    g_autoptr(GPtrArray) headers = nests_list(function);
    for (unsigned i = 0; i < headers->len; i++) {
        const Variant *first = NULL;
        FOR_EACH_VARIANT (variant, variants)
            first =
                !first && variant_is_for(variant, value_name(function), i + 1) ? variant : first;
        g_autoptr(Realm) realm = first ? realm_new() : NULL;
        Nest *nest = realm ? nest_open(realm, headers->pdata[i]) : NULL;
        if (nest && !nest->reason && nest_hash(nest) == first->hash)
            visit(nest, first, target, data);
    }
}

bool nests_visit(Machine *machine, LLVMModuleRef module, const GArray *variants, NestVisitor visit,
                 void *data, GError **error) {
    g_autoptr(Words) names = words_new();
    FOR_EACH_VARIANT (variant, variants) {
        LLVMValueRef function = LLVMGetNamedFunction(module, variant->function);
        if (function && function_is_tunable(function) &&
            !hardware_obstacle(function, machine_target(machine)) &&
            !words_contain(names, variant->function))
            words_add(names, variant->function);
    }
    if (!nests_prepare(machine, module, names, error))
        return false;
    for (const char *const *name = words_of(names); *name; name++)
        if (LLVMGetNamedFunction(module, *name))
            visit_function(LLVMGetNamedFunction(module, *name), variants, machine_target(machine),
                           visit, data);
    return true;
}

typedef struct {
    const Variant *variant;
    const Model *model;
    const GPtrArray *plans;
} Choice;

/* All are worked out first, since an entrance changes the function. */
static void add_variants(Nest *nest, const Variant *first, const Target *target, void *variants) {
    Hardware hardware = hardware_of(nest->function, target);
    GPtrArray *choices = realm_list(nest->realm);
    FOR_EACH_VARIANT (variant, (const GArray *)variants) {
        const Model *model = variant_is_for(variant, first->function, first->number)
                                 ? nest_model(nest, &variant->shape, false)
                                 : NULL;
        const GPtrArray *plans =
            model ? plan_what_is_legal(model, &variant->schedule, &hardware) : NULL;
        if (plans)
            g_ptr_array_add(choices, NEW(nest->realm, Choice, variant, model, plans));
    }
    if (choices->len == 0)
        return;
    const Entrance *entrance = entrance_open(nest);
    FOR_EACH_ITEM (const Choice, choice, choices)
        variant_try(entrance, choice->variant, choice->model, choice->plans);
    LLVMBuildBr(entrance->code.builder, entrance->original);
}

bool kernels_finish(Machine *machine, LLVMModuleRef module, GError **error) {
    FOR_EACH_FUNCTION (function, module) {
        if (!attribute_has(function, KERNEL_ATTRIBUTE))
            continue;
        if (!machine_run_function(machine, function, FINISH, error))
            return false;
        attribute_set(function, "noinline", "");
        attribute_set(function, "optnone", "");
    }
    return true;
}

bool nests_transform(Machine *machine, LLVMModuleRef module, const GArray *variants,
                     GError **error) {
    return variants->len == 0 ||
           (nests_visit(machine, module, variants, add_variants, (void *)variants, error) &&
            kernels_finish(machine, module, error));
}

void nests_release(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module) {
        if (attribute_has(function, KERNEL_ATTRIBUTE)) {
            attribute_remove(function, "optnone");
            attribute_remove(function, KERNEL_ATTRIBUTE);
        }
    }
}
