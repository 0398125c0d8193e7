/* The metadata is that of LLVM's own instrumented profiles. */
#include "ir/choices.h"

#include <string.h>

/* Millionths of all that was counted, at which LLVM asks for the least count. */
static const unsigned CUTOFFS[] = {10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
                                   800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999};
static const double MILLION = 1e6;

/* So that no sum of a module's counts overflows. */
static const uint64_t LARGEST_COUNT = 1ULL << 48;

static bool is_choice(LLVMValueRef instruction) {
    if (LLVMIsASelectInst(instruction))
        return LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == LLVMIntegerTypeKind;
    return (LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction) ||
            LLVMIsAIndirectBrInst(instruction)) &&
           LLVMGetNumSuccessors(instruction) > 1;
}

GPtrArray *choices_list(LLVMValueRef function) {
    GPtrArray *choices = g_ptr_array_new();
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_choice(instruction) || call_is_indirect(instruction))
                g_ptr_array_add(choices, instruction);
    return choices;
}

uint64_t choice_target(LLVMValueRef function) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)value_name(function), -1);
    uint64_t digest[2];
    g_checksum_get_digest(checksum, (guint8 *)digest, &(gsize){sizeof digest});
    return GUINT64_FROM_LE(digest[0]);
}

unsigned choice_ways(LLVMValueRef choice) {
    return call_is_indirect(choice)    ? CALL_WAYS
           : LLVMIsASelectInst(choice) ? 2
                                       : LLVMGetNumSuccessors(choice);
}

unsigned choices_count_ways(const GPtrArray *choices) {
    unsigned count = 1;
    for (unsigned i = 0; i < choices->len; i++)
        count += choice_ways(choices->pdata[i]);
    return count;
}

static LLVMMetadataRef text(LLVMContextRef context, const char *words) {
    return LLVMMDStringInContext2(context, words, strlen(words));
}

static LLVMMetadataRef number(LLVMContextRef context, unsigned bits, uint64_t value) {
    return LLVMValueAsMetadata(LLVMConstInt(LLVMIntTypeInContext(context, bits), value, false));
}

static LLVMMetadataRef pair(LLVMContextRef context, const char *name, LLVMMetadataRef value) {
    return LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){text(context, name), value}, 2);
}

static LLVMMetadataRef total(LLVMContextRef context, const char *name, uint64_t value) {
    return pair(context, name, number(context, 64, value));
}

static void set_weights(LLVMValueRef choice, const GPtrArray *fields) {
    LLVMContextRef context = value_context(choice);
    LLVMSetMetadata(
        choice, metadata_kind(choice, "prof"),
        LLVMMetadataAsValue(
            context, LLVMMDNodeInContext2(context, (LLVMMetadataRef *)fields->pdata, fields->len)));
}

static void weigh_choice(LLVMValueRef choice, const uint64_t *counts, GArray *summary) {
    unsigned ways = choice_ways(choice);
    uint64_t most = 0;
    for (unsigned way = 0; way < ways; way++) {
        most = MAX(most, counts[way]);
        g_array_append_vals(summary, &(uint64_t){MIN(counts[way], LARGEST_COUNT)}, 1);
    }
    LLVMContextRef context = value_context(choice);
    g_autoptr(GPtrArray) weights = g_ptr_array_new();
    g_ptr_array_add(weights, text(context, "branch_weights"));
    for (unsigned way = 0; way < ways; way++)
        g_ptr_array_add(weights, number(context, 32, counts[way] / (most / G_MAXINT32 + 1)));
    if (most > 0)
        set_weights(choice, weights);
}

static void weigh_call(LLVMValueRef call, const uint64_t *ways) {
    LLVMContextRef context = value_context(call);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_ptr_array_add(fields, text(context, "VP"));
    g_ptr_array_add(fields, number(context, 32, 0));
    g_ptr_array_add(fields, number(context, 64, ways[0]));
    uint64_t left = ways[0] <= LARGEST_COUNT ? ways[0] : 0;
    for (const uint64_t *target = ways + 1;
         target < ways + CALL_WAYS && target[1] > 0 && target[1] <= left; target += 2) {
        g_ptr_array_add(fields, number(context, 64, target[0]));
        g_ptr_array_add(fields, number(context, 64, target[1]));
        left -= target[1];
    }
    if (fields->len > 3)
        set_weights(call, fields);
}

void function_set_counts(LLVMValueRef function, const GPtrArray *choices, const uint64_t *counts,
                         GArray *summary) {
    uint64_t entries = MIN(counts[0], LARGEST_COUNT);
    g_array_append_val(summary, entries);
    LLVMGlobalSetMetadata(function, metadata_kind(function, "prof"),
                          total(value_context(function), "function_entry_count", entries));
    counts++;
    for (unsigned i = 0; i < choices->len; counts += choice_ways(choices->pdata[i++])) {
        if (call_is_indirect(choices->pdata[i]))
            weigh_call(choices->pdata[i], counts);
        else
            weigh_choice(choices->pdata[i], counts, summary);
    }
}

static int compare_downwards(const void *a, const void *b) {
    return (*(const uint64_t *)a < *(const uint64_t *)b) -
           (*(const uint64_t *)a > *(const uint64_t *)b);
}

void module_set_summary(LLVMModuleRef module, GArray *counts, uint64_t most_entries,
                        unsigned functions) {
    static const char key[] = "ProfileSummary";
    LLVMContextRef context = LLVMGetModuleContext(module);
    g_array_sort(counts, compare_downwards);
    const uint64_t *sorted = (const uint64_t *)counts->data;
    uint64_t sum = 0;
    for (unsigned i = 0; i < counts->len; i++)
        sum += sorted[i];
    if (sum == 0 || module_has_flag(module, key))
        return;
    LLVMMetadataRef rows[G_N_ELEMENTS(CUTOFFS)];
    uint64_t covered = 0;
    for (unsigned row = 0, taken = 0; row < G_N_ELEMENTS(CUTOFFS); row++) {
        while (taken == 0 || (double)covered < (double)sum * CUTOFFS[row] / MILLION)
            covered += sorted[taken++];
        LLVMMetadataRef fields[] = {number(context, 32, CUTOFFS[row]),
                                    number(context, 64, sorted[taken - 1]),
                                    number(context, 32, taken)};
        rows[row] = LLVMMDNodeInContext2(context, fields, G_N_ELEMENTS(fields));
    }
    LLVMMetadataRef fields[] = {
        pair(context, "ProfileFormat", text(context, "InstrProf")),
        total(context, "TotalCount", sum),
        total(context, "MaxCount", sorted[0]),
        total(context, "MaxInternalCount", sorted[0]),
        total(context, "MaxFunctionCount", most_entries),
        total(context, "NumCounts", counts->len),
        total(context, "NumFunctions", functions),
        pair(context, "DetailedSummary", LLVMMDNodeInContext2(context, rows, G_N_ELEMENTS(rows)))};
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, key, strlen(key),
                      LLVMMDNodeInContext2(context, fields, G_N_ELEMENTS(fields)));
}

double function_entries(LLVMValueRef function) {
    size_t count;
    LLVMValueMetadataEntry *all = LLVMGlobalCopyAllMetadata(function, &count);
    double entries = 0;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(all, i) == metadata_kind(function, "prof"))
            entries = (double)LLVMConstIntGetZExtValue(
                LLVMGetOperand(LLVMMetadataAsValue(value_context(function),
                                                   LLVMValueMetadataEntriesGetMetadata(all, i)),
                               1));
    LLVMDisposeValueMetadataEntries(all);
    return entries;
}

/* With `to` NULL, the chance of the way `only`. */
static double chance(LLVMValueRef choice, LLVMBasicBlockRef to, unsigned only) {
    unsigned ways = LLVMIsASelectInst(choice) ? 2 : LLVMGetNumSuccessors(choice);
    LLVMValueRef weights =
        is_choice(choice) ? LLVMGetMetadata(choice, metadata_kind(choice, "prof")) : NULL;
    /* The weights come last, after one or two names. */
    unsigned count = weights ? operand_count(weights) : 0;
    double all = 0, taken = 0;
    for (unsigned way = 0; way < ways; way++) {
        LLVMValueRef weight =
            count > ways ? LLVMIsAConstantInt(LLVMGetOperand(weights, count - ways + way)) : NULL;
        double share = weight ? (double)LLVMConstIntGetZExtValue(weight)
                              : !LLVMIsAInvokeInst(choice) || way == 0;
        all += share;
        taken += (to ? LLVMGetSuccessor(choice, way) == to : way == only) ? share : 0;
    }
    return all > 0 ? taken / all : 0;
}

double choice_chance(LLVMValueRef choice, unsigned way) {
    return chance(choice, NULL, way);
}

double jump_chance(LLVMValueRef terminator, LLVMBasicBlockRef to) {
    return chance(terminator, to, 0);
}
