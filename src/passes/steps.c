/* The table of steps. A parameter's listed values are part of the lock format: add, never remove.
 * Weights are {module, early, late, finish}. A step's result must depend on the IR alone, or a
 * replay could differ; LLVM's gvn-sink is left out because it depends on addresses in memory, and
 * mergereturn because it breaks `musttail` calls. */
#include "passes/step.h"

extern const Step step_minsize, step_outline, step_roll, step_attributes, step_merge_tails,
    step_narrow_tables, step_arrange, step_confine, step_rebase, step_recompute, step_retune,
    step_return_early, step_share, step_slide, step_temper, step_unselect, step_weigh,
    step_preserve, step_reuse_tested, step_spread_loads;
extern const Step step_assertions, step_clean, step_coalesce, step_lazy_motion,
    step_number_extended, step_number_local, step_number_partition, step_number_scc,
    step_partial_redundancy, step_peel, step_rename, step_strength;

#define STEP(...) (&(const Step){__VA_ARGS__})
#define OPTION(name, values) {name, values, true}

/* The inliner costs every call in full, or it would give up before it read a call's own mark. */
#define INLINER(cleanup)                                                                           \
    .scope = SCOPE_MODULE, .options = "-inline-cost-full",                                         \
    .pipeline = "require<globals-aa>,function(invalidate<aa>),require<profile-summary>,"           \
                "cgscc(devirt<4>(inline,function-attrs<skip-non-recursive-function-attrs>,"        \
                "function(" cleanup "),function-attrs))",                                          \
    .parameters = {OPTION("inline-threshold", "-20 -5 0 15 30 50"),                                \
                   OPTION("inline-call-penalty", "0 5 10 50"),                                     \
                   OPTION("inline-memaccess-cost", "2 5"), OPTION("bonus-inst-threshold", "0"),    \
                   OPTION("two-entry-phi-node-folding-threshold", "0")}

/* A loop's hints must not let the vectoriser reorder floating-point sums. The inliner reads a
 * call's own mark only with `inline-cost-full`. */
#define STOCK                                                                                      \
    .scope = SCOPE_MODULE, .options = "-hints-allow-reordering=false",                             \
    .parameters = {OPTION("inline-cost-full", "true"),                                             \
                   OPTION("inline-threshold", "75 450"),                                           \
                   OPTION("hot-callsite-threshold", "500 1500 6000"),                              \
                   OPTION("unroll-threshold-aggressive", "100 1000"),                              \
                   OPTION("unroll-runtime", "false true"),                                         \
                   OPTION("unroll-partial-threshold", "0 400"),                                    \
                   OPTION("unroll-peel-max-count", "0 2"),                                         \
                   OPTION("slp-threshold", "-4 1000"),                                             \
                   OPTION("vectorizer-maximize-bandwidth", "true"),                                \
                   OPTION("jump-threading-threshold", "0 24"),                                     \
                   OPTION("two-entry-phi-node-folding-threshold", "0 10"),                         \
                   OPTION("unswitch-threshold", "0 400"),                                          \
                   OPTION("unroll-runtime-multi-exit", "true"),                                    \
                   OPTION("phi-node-folding-threshold", "0 6")}

static const Step *const STEPS[] = {
    /* LLVM's scalar passes. */
    STEP("adce", "Removes instructions and branches that nothing live needs", {0, 2, 1},
         .letter = 'd'),
    STEP("aggressive-instcombine", "Combines long patterns and narrows expressions", {0, 3, 2}),
    STEP("bdce", "Removes work on bits that nothing reads", {0, 2, 1}),
    STEP("callsite-splitting", "Splits a call whose predecessors know its arguments", {0, 1, 1}),
    STEP("constraint-elimination", "Folds comparisons that others imply", {0, 3, 2}),
    STEP("correlated-propagation", "Uses value ranges that branches establish", {1, 6, 4}),
    STEP("dce", "Removes unused instructions", {0, 1, 1}),
    STEP("div-rem-pairs", "Pairs a division with its remainder", {0, 1, 1}),
    STEP("dse", "Removes stores that nothing reads", {0, 2, 2}),
    STEP("early-cse", "Removes repeated expressions along the dominator tree", {3, 8, 5},
         .letter = 'x', .parameters = {{"memssa"}}),
    STEP("float2int", "Does exact floating-point arithmetic in integers", {0, 1, 0}),
    STEP("gvn", "Removes redundant values and loads", {1, 10, 5},
         .parameters = {{"no-pre"},
                        {"no-load-pre"},
                        {"no-memdep"},
                        OPTION("enable-load-in-loop-pre", "false"),
                        OPTION("gvn-max-block-speculations", "0")}),
    STEP("gvn-hoist", "Hoists what all successors compute", {0, 8, 4}),
    STEP("infer-alignment", "Raises the alignment of loads and stores", {0, 1, 1}),
    STEP("instcombine", "Rewrites instructions into canonical forms", {3, 10, 10},
         "instcombine<no-verify-fixpoint>", .letter = 'o',
         .parameters = {OPTION("instcombine-code-sinking", "false"),
                        OPTION("instcombine-negator-enabled", "false")}),
    STEP("instsimplify", "Folds instructions to existing values", {1, 1, 1}),
    STEP("jump-threading", "Jumps past branches whose outcome is known", {1, 12, 18},
         .parameters = {OPTION("jump-threading-threshold", "0 2 12"),
                        OPTION("jump-threading-phi-threshold", "0")}),
    STEP("mem2reg", "Puts scalar variables in registers", {1, 1, 0}),
    STEP("memcpyopt", "Merges and removes copies and fills", {0, 3, 2}),
    STEP("mergeicmps", "Merges chains of comparisons", {0, 1, 1}),
    STEP("mldst-motion", "Merges stores on both sides of a branch", {0, 3, 3},
         .parameters = {{"split-footer-bb"}}),
    STEP("reassociate", "Orders the operands of associative operations", {0, 5, 4}, .letter = 'r'),
    STEP("sccp", "Propagates constants along executable edges", {0, 3, 2}, .letter = 'c'),
    STEP("sink", "Moves instructions into the blocks that use them", {0, 5, 8}),
    STEP("speculative-execution", "Hoists cheap instructions above branches", {0, 3, 3}),
    STEP("sroa", "Splits aggregates and puts variables in registers", {3, 3, 1}),
    STEP("tailcallelim", "Marks tail calls and turns tail recursion into loops", {0, 2, 2}),

    /* LLVM's control-flow passes. */
    STEP("break-crit-edges", "Puts a block on every critical edge", {0, 2, 6}),
    STEP("lower-switch", "Turns switches into trees of comparisons", {0, 3, 3}),
    STEP("simplifycfg", "Merges blocks, and turns branches into selects and tables", {3, 14, 16},
         .parameters = {{"forward-switch-cond"},
                        {"switch-range-to-icmp"},
                        {"switch-to-arithmetic"},
                        {"switch-to-lookup"},
                        {"no-keep-loops"},
                        {"hoist-common-insts"},
                        {"sink-common-insts"},
                        {"no-speculate-blocks"},
                        {"no-simplify-cond-branch"},
                        {"bonus-inst-threshold", "0 3"},
                        OPTION("two-entry-phi-node-folding-threshold", "0 1 8"),
                        OPTION("phi-node-folding-threshold", "0 4"),
                        OPTION("simplifycfg-branch-fold-threshold", "0")}),

    /* LLVM's loop passes. */
    STEP("indvars", "Canonicalises and widens induction variables", {0, 5, 3}, "loop(indvars)",
         .parameters = {OPTION("indvars-widen-indvars", "false"),
                        OPTION("replexitval", "never always"), OPTION("disable-lftr", "true")}),
    STEP("licm", "Hoists loop invariants and promotes memory in loops", {0, 6, 3},
         "loop-mssa(licm@)",
         .parameters = {{"no-allowspeculation"}, OPTION("disable-licm-promotion", "true")}),
    STEP("loop-deletion", "Removes loops without effects", {0, 1, 1}, "loop(loop-deletion)"),
    STEP("loop-idiom", "Turns loops into fills, copies and bit counts", {0, 2, 1},
         "loop(loop-idiom)"),
    STEP("loop-rotate", "Moves a loop's test to its end", {0, 6, 5}, "loop(loop-rotate@)",
         .parameters = {{"no-header-duplication"}}),
    STEP("loop-simplify", "Gives each loop a preheader, one latch and its own exits", {0, 1, 2}),
    STEP("loop-simplifycfg", "Folds constant branches in loops", {0, 1, 1},
         "loop(loop-simplifycfg)"),
    STEP("loop-unroll-full", "Unrolls short loops entirely", {0, 2, 2}, "loop(loop-unroll-full)",
         .need = NEEDS_UNROLLING),
    STEP("simple-loop-unswitch", "Moves invariant exits out of loops", {0, 3, 2},
         "loop-mssa(simple-loop-unswitch)"),

    /* LLVM's vector passes. */
    STEP("slp-vectorizer", "Packs neighbouring scalar operations into vectors", {0, 1, 1},
         .need = NEEDS_VECTORS, .parameters = {OPTION("slp-threshold", "-2 2")}),
    STEP("vector-combine", "Simplifies vector operations", {0, 1, 1}),

    /* The back end's own IR passes. They are switched off there, so each function can choose. */
    STEP("codegenprepare", "Moves addresses and comparisons next to their uses", {0, 2, 3},
         "require<profile-summary>,function(codegenprepare)", .need = NEEDS_MODULE_RUN,
         .parameters = {OPTION("disable-cgp-branch-opts", "true"),
                        OPTION("disable-preheader-prot", "true"),
                        OPTION("addr-sink-using-gep", "false"),
                        OPTION("disable-complex-addr-modes", "true"),
                        OPTION("disable-cgp-ext-ld-promotion", "true"),
                        OPTION("cgp-split-large-offset-gep", "false")}),
    STEP("consthoist", "Shares expensive constants", {0, 0, 4},
         .parameters = {OPTION("consthoist-with-block-frequency", "false"),
                        OPTION("consthoist-gep", "true")}),
    STEP("loop-reduce", "Reduces the strength of induction variables", {0, 2, 8},
         "loop(canon-freeze,loop-reduce)",
         .parameters = {OPTION("lsr-drop-solution", "true"), OPTION("lsr-insns-cost", "false"),
                        OPTION("lsr-exp-narrow", "true"),
                        OPTION("lsr-preferred-addressing-mode", "none preindexed postindexed")}),
    STEP("typepromotion", "Widens narrow arithmetic to save extensions", {0, 0, 2},
         .families = FAMILY_ARM | FAMILY_AARCH64 | FAMILY_RISCV),

    /* LLVM's interprocedural passes. */
    STEP("argpromotion", "Passes small pointed-to arguments by value", {6, 0, 0, 1},
         "cgscc(argpromotion)", .scope = SCOPE_MODULE),
    STEP("called-value-propagation", "Finds the targets of indirect calls", {1},
         .scope = SCOPE_MODULE),
    STEP("cg-profile", "Tells the linker which functions to put side by side", {0},
         "cg-profile<in-lto-post-link>", .scope = SCOPE_MODULE),
    STEP("constmerge", "Merges equal constants", {0, 0, 0, 2}, .scope = SCOPE_MODULE),
    STEP("deadargelim", "Removes unused arguments and results", {3, 0, 0, 3},
         .scope = SCOPE_MODULE),
    STEP("function-attrs", "Infers what functions may do", {2},
         "cgscc(function-attrs),rpo-function-attrs", .scope = SCOPE_MODULE),
    STEP("globalopt", "Simplifies globals that the unit alone can see", {3, 0, 0, 2},
         .scope = SCOPE_MODULE),
    STEP("inline", "Inlines bottom-up, cleaning each function lightly", {3},
         INLINER("sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg")),
    STEP("inline-plain", "Inlines bottom-up, without canonicalising", {3},
         INLINER("sroa,early-cse,simplifycfg")),
    STEP("inline-simplify", "Inlines bottom-up, with the stock simplification of each function",
         {3}, INLINER("function-simplification<Oz>")),
    STEP("ipsccp", "Propagates constants through calls", {4, 0, 0, 1}, "ipsccp<no-func-spec>",
         .scope = SCOPE_MODULE),
    STEP("mergefunc", "Merges equal functions", {2, 0, 0, 4}, .scope = SCOPE_MODULE),
    STEP("pgo-icall-prom", "Calls a pointer's usual targets by name", {0}, .options = "-icp-lto",
         .scope = SCOPE_MODULE),
    STEP("rel-lookup-table-converter", "Turns tables of pointers into tables of offsets",
         {0, 0, 0, 1}, .scope = SCOPE_MODULE),

    /* The stock pipeline, at the user's level. */
    STEP("simplify", "The stock simplification of one function", {0, 2, 0},
         "function-simplification<$>"),
    STEP("stock", "The whole stock pipeline", {0}, "%<$>", STOCK),
    STEP("stock-fast", "The stock pipeline of one file at -O3, whatever the level", {0},
         "default<O3>", STOCK),

    /* Ours. */
    &step_attributes,
    &step_minsize,
    &step_merge_tails,
    &step_narrow_tables,
    &step_arrange,
    &step_confine,
    &step_rebase,
    &step_recompute,
    &step_retune,
    &step_return_early,
    &step_outline,
    &step_roll,
    &step_share,
    &step_slide,
    &step_temper,
    &step_unselect,
    &step_weigh,
    &step_preserve,
    &step_reuse_tested,
    &step_spread_loads,

    /* The papers' transformations that LLVM lacks. */
    &step_assertions,
    &step_clean,
    &step_coalesce,
    &step_lazy_motion,
    &step_number_extended,
    &step_number_local,
    &step_number_partition,
    &step_number_scc,
    &step_partial_redundancy,
    &step_peel,
    &step_rename,
    &step_strength,

    /* separate-const-offset-from-gep moves an offset across a truncation
     * (tests/programs/wrapping_index.c). The other two rewrite addresses in the same way, and too
     * seldom for a campaign to vouch for them. */
    STEP("nary-reassociate", "Regroups sums and addresses to reuse others", {0, 1, 1},
         .tier = TIER_EXPERIMENTAL),
    STEP("separate-const-offset-from-gep", "Splits constant offsets out of addresses", {0, 2, 3},
         .tier = TIER_EXPERIMENTAL),
    STEP("slsr", "Reduces strength in straight-line code", {0, 1, 1}, .tier = TIER_EXPERIMENTAL),

    /* Reported to miscompile. */
    STEP("dfa-jump-threading", "Threads jumps through a state machine's switch", {0, 1, 1},
         .tier = TIER_EXPERIMENTAL),
    STEP("flatten-cfg", "Merges parallel conditions", {0, 2, 2}, .tier = TIER_EXPERIMENTAL),
    STEP("iroutliner", "Outlines similar regions", {1, 0, 0, 2}, .scope = SCOPE_MODULE,
         .tier = TIER_EXPERIMENTAL),
    STEP("newgvn", "Numbers values optimistically", {0, 6, 4}, .tier = TIER_EXPERIMENTAL),
};

unsigned step_count(void) {
    return G_N_ELEMENTS(STEPS);
}

const Step *step_at(unsigned kind) {
    return STEPS[kind];
}
