/* No edge is split: a branch picks its counter by its condition, and the successors of a switch
 * pick theirs with a phi. A call has a small table, by a hash of the target's address. Each
 * function notes its own address, by which the tables are read. Threads may lose a few counts. */
#include "recipe/training.h"

#include "ir/choices.h"
#include "ir/edit.h"
#include "ir/fingerprint.h"

/* Counters: the unit's loads, one that takes what nobody wants, and then each function's. */
enum { SPARE = 1, FIRST_FUNCTION };
enum { ADDRESS, ENTRIES, FIRST_CHOICE };

/* Pairs of an address and a count. The number is prime. */
enum { CALL_SLOTS = 23 };

typedef struct {
    LLVMValueRef function;
    GPtrArray *choices;
    unsigned first; /* Counter. */
} Watched;

static unsigned counters_of(LLVMValueRef choice) {
    return call_is_indirect(choice) ? 2 * CALL_SLOTS : choice_ways(choice);
}

static void watched_clear(void *watched) {
    g_ptr_array_unref(((Watched *)watched)->choices);
}

/* Functions for which the stretch has no room go without a profile. */
static GArray *lay_out(LLVMModuleRef module, unsigned *count) {
    GArray *all = g_array_new(false, false, sizeof(Watched));
    g_array_set_clear_func(all, watched_clear);
    *count = FIRST_FUNCTION;
    FOR_EACH_FUNCTION (function, module) {
        if (!function_is_tunable(function))
            continue;
        g_autoptr(GPtrArray) choices = choices_list(function);
        unsigned end = *count + FIRST_CHOICE;
        for (unsigned i = 0; i < choices->len; i++)
            end += counters_of(choices->pdata[i]);
        if (end > COUNTS_STRIDE / sizeof(uint64_t))
            continue;
        g_array_append_vals(all, &(Watched){function, g_steal_pointer(&choices), *count}, 1);
        *count = end;
    }
    return all;
}

static LLVMValueRef number(Counter array, uint64_t value) {
    return LLVMConstInt(array.type, value, false);
}

static Counter counter_at(LLVMBuilderRef builder, Counter array, LLVMValueRef index) {
    return (Counter){LLVMBuildInBoundsGEP2(builder, array.type, array.address, &index, 1, ""),
                     array.type};
}

static void count_one(LLVMBuilderRef builder, Counter array, LLVMValueRef index) {
    counter_add(builder, counter_at(builder, array, index), number(array, 1));
}

static void watch_condition(LLVMValueRef choice, LLVMValueRef condition, Counter array,
                            unsigned first) {
    g_auto(LLVMBuilderRef) builder = builder_before(choice);
    LLVMValueRef taken =
        LLVMBuildZExt(builder, LLVMBuildFreeze(builder, condition, ""), array.type, "");
    count_one(builder, array, LLVMBuildSub(builder, number(array, first + 1), taken, ""));
}

static void watch_call(LLVMValueRef call, Counter array, unsigned first) {
    g_auto(LLVMBuilderRef) builder = builder_before(call);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, LLVMGetCalledValue(call), array.type, "");
    LLVMValueRef slot = LLVMBuildURem(
        builder,
        LLVMBuildIntCast2(builder, address, LLVMInt32TypeInContext(value_context(call)), false, ""),
        LLVMConstInt(LLVMInt32TypeInContext(value_context(call)), CALL_SLOTS, false), "");
    slot = LLVMBuildAdd(builder, LLVMBuildZExt(builder, slot, array.type, ""), number(array, first),
                        "");
    LLVMBuildStore(builder, address, counter_at(builder, array, slot).address);
    count_one(builder, array, LLVMBuildAdd(builder, slot, number(array, CALL_SLOTS), ""));
}

static bool has_many_ways(LLVMValueRef choice) {
    return LLVMIsASwitchInst(choice) || LLVMIsAIndirectBrInst(choice);
}

/* `firsts` has each choice's first counter. Every predecessor gets an entry, reachable or not. */
static void watch_many_ways(LLVMValueRef function, GHashTable *firsts, Counter array) {
    g_autoptr(GHashTable) phis = g_hash_table_new(NULL, NULL);
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
        for (unsigned way = 0; has_many_ways(exit) && way < LLVMGetNumSuccessors(exit); way++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(exit, way);
            if (g_hash_table_contains(phis, next))
                continue;
            g_hash_table_insert(phis, next, phi_new(next, array.type));
            g_auto(LLVMBuilderRef) builder = builder_before(block_body(next));
            count_one(builder, array, g_hash_table_lookup(phis, next));
        }
    }
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
        unsigned first =
            has_many_ways(exit) ? GPOINTER_TO_UINT(g_hash_table_lookup(firsts, exit)) : 0;
        g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
        for (unsigned way = 0; way < LLVMGetNumSuccessors(exit); way++) {
            LLVMValueRef phi = g_hash_table_lookup(phis, LLVMGetSuccessor(exit, way));
            if (!g_hash_table_contains(indices, phi))
                g_hash_table_insert(indices, phi, number(array, first ? first + way : SPARE));
            if (phi)
                LLVMAddIncoming(phi, (LLVMValueRef[]){g_hash_table_lookup(indices, phi)}, &block,
                                1);
        }
    }
}

static void watch(const Watched *watched, Counter array) {
    LLVMValueRef function = watched->function;
    g_auto(LLVMBuilderRef) builder =
        builder_before(block_first_splittable(LLVMGetEntryBasicBlock(function)));
    count_one(builder, array, number(array, watched->first + ENTRIES));
    if (function_has_address(function))
        LLVMBuildStore(builder, LLVMBuildPtrToInt(builder, function, array.type, ""),
                       counter_at(builder, array, number(array, watched->first + ADDRESS)).address);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    unsigned first = watched->first + FIRST_CHOICE;
    for (unsigned i = 0; i < watched->choices->len;
         first += counters_of(watched->choices->pdata[i++])) {
        LLVMValueRef choice = watched->choices->pdata[i];
        if (has_many_ways(choice))
            g_hash_table_insert(firsts, choice, GUINT_TO_POINTER(first));
        else if (call_is_indirect(choice))
            watch_call(choice, array, first);
        else
            watch_condition(choice,
                            LLVMIsASelectInst(choice) ? LLVMGetOperand(choice, 0)
                                                      : LLVMGetCondition(choice),
                            array, first);
    }
    watch_many_ways(function, firsts, array);
}

void training_add(LLVMModuleRef module) {
    g_ptr_array_unref(counters_prepare(module));
    unsigned count;
    g_autoptr(GArray) all = lay_out(module, &count);
    Counter array = {counters_new(module, count),
                     LLVMInt64TypeInContext(LLVMGetModuleContext(module))};
    for (unsigned i = 0; i < all->len; i++)
        watch(&g_array_index(all, Watched, i), array);
}

/* `functions` are by address. */
static void read_call(const uint64_t *table, GHashTable *functions, GArray *counts) {
    uint64_t ways[CALL_WAYS] = {};
    for (unsigned slot = 0; slot < CALL_SLOTS; slot++) {
        LLVMValueRef target = g_hash_table_lookup(functions, &table[slot]);
        uint64_t pair[] = {target ? choice_target(target) : 0, table[CALL_SLOTS + slot]};
        ways[0] += pair[1];
        for (uint64_t *kept = ways + 1; target && kept < ways + CALL_WAYS; kept += 2) {
            uint64_t other[] = {kept[0], kept[1]};
            if (pair[1] > kept[1]) {
                memcpy(kept, pair, sizeof pair);
                memcpy(pair, other, sizeof pair);
            }
        }
    }
    g_array_append_vals(counts, ways, CALL_WAYS);
}

GTree *training_read(LLVMModuleRef module, GBytes *stretch) {
    unsigned count;
    g_autoptr(GArray) layout = lay_out(module, &count);
    const Watched *all = (const Watched *)layout->data;
    g_autofree uint64_t *counters = g_new0(uint64_t, count);
    if (g_bytes_get_size(stretch) > 0)
        memcpy(counters, g_bytes_get_data(stretch, NULL),
               MIN(g_bytes_get_size(stretch), count * sizeof *counters));
    g_autoptr(GHashTable) functions = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (const Watched *watched = all; watched < all + layout->len; watched++)
        if (counters[watched->first + ADDRESS])
            g_hash_table_insert(functions, &counters[watched->first + ADDRESS], watched->function);
    GTree *profile = profile_new();
    for (const Watched *watched = all; watched < all + layout->len; watched++) {
        const uint64_t *next = counters + watched->first;
        g_autoptr(GArray) counts =
            g_array_append_vals(g_array_new(false, false, sizeof(uint64_t)), next + ENTRIES, 1);
        next += FIRST_CHOICE;
        for (unsigned i = 0; counters[watched->first + ENTRIES] && i < watched->choices->len; i++) {
            LLVMValueRef choice = watched->choices->pdata[i];
            if (call_is_indirect(choice))
                read_call(next, functions, counts);
            else
                g_array_append_vals(counts, next, choice_ways(choice));
            next += counters_of(choice);
        }
        profile_put(profile, value_name(watched->function), fingerprint_function(watched->function),
                    (const uint64_t *)counts->data, counts->len);
    }
    return profile;
}
