/* Heat is instructions times how often their block runs. */
#include "recipe/spots.h"

#include "ir/choices.h"
#include "ir/frequency.h"
#include "recipe/sites.h"

/* What a call and a mispredicted branch cost, in operations. */
static const double CALL_PRICE = 20;
static const double MISPREDICTION_PRICE = 40;

/* Instructions in the arm of a branch that could become a select. */
enum { LONGEST_ARM = 16 };

typedef struct {
    const Flow *flow;
    const double *runs; /* By place. */
    GArray *spots;
} Listing;

static void spot_clear(void *spot) {
    g_free(((Spot *)spot)->name);
}

GArray *spots_new(void) {
    GArray *spots = g_array_new(false, false, sizeof(Spot));
    g_array_set_clear_func(spots, spot_clear);
    return spots;
}

static double runs_of(const Listing *listing, LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return flow_reaches(listing->flow, block) ? listing->runs[flow_place(listing->flow, block)] : 0;
}

static void add(const Listing *listing, Spot spot) {
    if (spot.heat > 0)
        g_array_append_val(listing->spots, spot);
    else
        spot_clear(&spot);
}

static bool has_call(LLVMBasicBlockRef block) {
    FOR_EACH_INSTRUCTION (instruction, block)
        if (LLVMIsAInvokeInst(instruction) ||
            (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction)))
            return true;
    return false;
}

/* Where a short block that calls nothing leads; otherwise NULL. */
static LLVMBasicBlockRef end_of_arm(LLVMBasicBlockRef arm) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(arm);
    return !has_call(arm) && block_length(arm) <= LONGEST_ARM && LLVMGetNumSuccessors(exit) == 1
               ? LLVMGetSuccessor(exit, 0)
               : NULL;
}

static bool could_be_select(LLVMValueRef choice) {
    if (!LLVMIsABranchInst(choice))
        return LLVMIsASelectInst(choice);
    LLVMBasicBlockRef first = LLVMGetSuccessor(choice, 0), second = LLVMGetSuccessor(choice, 1);
    return end_of_arm(first) == second || end_of_arm(second) == first ||
           (end_of_arm(first) && end_of_arm(first) == end_of_arm(second));
}

static void list_choices(const Listing *listing, LLVMValueRef function) {
    g_autoptr(GPtrArray) choices = choices_list(function);
    for (unsigned i = 0; i < choices->len; i++) {
        LLVMValueRef choice = choices->pdata[i];
        if (could_be_select(choice))
            add(listing, (Spot){SPOT_CHOICE, hint_name(HINT_CHOICE, function, i),
                                MISPREDICTION_PRICE * runs_of(listing, choice) *
                                    MIN(choice_chance(choice, 0), choice_chance(choice, 1))});
    }
}

static void list_loops(const Listing *listing, LLVMValueRef function, const Loops *loops) {
    g_autoptr(GPtrArray) open = hints_list_loops(listing->flow, loops);
    for (unsigned i = 0; i < open->len; i++) {
        const GArray *places = ((const NaturalLoop *)open->pdata[i])->places;
        Spot spot = {SPOT_LOOP, hint_name(HINT_LOOP, function, i), .is_simple = true};
        const unsigned *first = (const unsigned *)places->data, *end = first + places->len;
        unsigned exits = 0;
        for (const unsigned *place = first; place < end; place++) {
            spot.heat += listing->runs[*place] * block_length(flow_block(listing->flow, *place));
            FOR_EACH_LINK (next, listing->flow->successors, *place)
                exits += loops->depths[next] < loops->depths[*first];
            spot.is_simple &= exits <= 1 && !has_call(flow_block(listing->flow, *place));
        }
        add(listing, spot);
    }
}

GArray *spots_list(LLVMModuleRef module, bool has_profile) {
    GArray *spots = spots_new();
    g_autoptr(GArray) sites = sites_list(module);
    const Site *site = (const Site *)sites->data;
    FOR_EACH_FUNCTION (function, module) {
        if (!function_is_tunable(function))
            continue;
        g_autoptr(Flow) flow = flow_new(function);
        g_autoptr(Loops) loops = loops_find(flow);
        g_autofree double *runs =
            frequencies_find(flow, loops, has_profile ? function_entries(function) : 1);
        Listing listing = {flow, runs, spots};
        add(&listing,
            (Spot){SPOT_FUNCTION, word_escape(value_name(function)), frequencies_heat(flow, runs)});
        list_loops(&listing, function, loops);
        list_choices(&listing, function);
        for (; site < (const Site *)sites->data + sites->len &&
               g_str_equal(site->caller, value_name(function));
             site++)
            add(&listing,
                (Spot){SPOT_SITE, site_name(site), CALL_PRICE * runs_of(&listing, site->call)});
    }
    return spots;
}
