/* A mark overrides only the inliner's cost. Unlike `alwaysinline` on a call, it leaves every test
 * of legality in place: `noinline`, target features, stack protection, interposition, recursion. */
#include "recipe/sites.h"

#include "support/words.h"

static const char MARK[] = "function-inline-cost";
static const char *const COSTS[] = {[INLINE_ALWAYS] = "-100000", [INLINE_NEVER] = "100000"};

static void site_clear(void *data) {
    Site *site = data;
    g_free(site->callee);
    g_free(site->caller);
}

GArray *sites_new(void) {
    GArray *sites = g_array_new(false, false, sizeof(Site));
    g_array_set_clear_func(sites, site_clear);
    return sites;
}

static bool is_open_to_choice(LLVMValueRef callee) {
    return callee && function_is_tunable(callee) && !attribute_has(callee, "noinline") &&
           !attribute_has(callee, "alwaysinline");
}

static bool has_constant(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMIsAConstant(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static void list_in(LLVMValueRef caller, GArray *sites) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH_BLOCK (block, caller) {
        FOR_EACH_INSTRUCTION (call, block) {
            LLVMValueRef callee = direct_callee(call);
            if (callee == caller || !is_open_to_choice(callee))
                continue;
            unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, callee)) + 1;
            g_hash_table_insert(counts, callee, GUINT_TO_POINTER(number));
            Site site = {g_strdup(value_name(callee)),
                         g_strdup(value_name(caller)),
                         number,
                         has_constant(call),
                         global_is_local(callee) ||
                             LLVMGetLinkage(callee) == LLVMLinkOnceODRLinkage,
                         call};
            g_array_append_val(sites, site);
        }
    }
}

GArray *sites_list(LLVMModuleRef module) {
    GArray *sites = sites_new();
    FOR_EACH_FUNCTION (function, module)
        if (function_is_tunable(function))
            list_in(function, sites);
    return sites;
}

char *site_group_name(const Site *site) {
    return word_escape(site->callee);
}

char *site_name(const Site *site) {
    g_autofree char *callee = site_group_name(site);
    g_autofree char *caller = word_escape(site->caller);
    return g_strdup_printf("%s %s %u", callee, caller, site->number);
}

void sites_mark(LLVMModuleRef module, const Recipe *recipe) {
    if (g_tree_nnodes(recipe->inlining) == 0)
        return;
    g_autoptr(GArray) sites = sites_list(module);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        g_autofree char *name = site_name(site);
        g_autofree char *group = site_group_name(site);
        Inlining choice = recipe_inlining(recipe, name);
        choice = choice ? choice : recipe_inlining(recipe, group);
        if (choice)
            LLVMAddCallSiteAttribute(site->call, FUNCTION_INDEX,
                                     LLVMCreateStringAttribute(LLVMGetModuleContext(module), MARK,
                                                               sizeof MARK - 1, COSTS[choice],
                                                               (unsigned)strlen(COSTS[choice])));
    }
}

void sites_unmark(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (call, block)
                if (LLVMIsACallInst(call) || LLVMIsAInvokeInst(call))
                    LLVMRemoveCallSiteStringAttribute(call, FUNCTION_INDEX, MARK, sizeof MARK - 1);
}
