/* The table of knobs, the most rewarding first: a search that is cut short has tried those. A
 * knob's listed values are part of the lock format: add, never remove. */
#include "passes/knob.h"

#define NOT_X86 (FAMILY_ARM | FAMILY_AARCH64 | FAMILY_RISCV)
#define OUTLINING (FAMILY_X86 | NOT_X86)

#define SPEED(name, values, families, summary)                                                     \
    {{name, values}, families, summary, .is_for_speed = true}

static const Knob KNOBS[] = {
    {{"outliner-benefit-threshold", "2 3 5 9 24"},
     OUTLINING,
     "What an outlined function must save"},
    {{"enable-machine-outliner", "always never"}, OUTLINING, "Outlines repeated instructions"},
    {{"apply-ext-tsp-for-size", "true"}, FAMILY_ANY, "Orders blocks for the most fall-throughs"},
    {{"disable-block-placement", "true"}, FAMILY_ANY, "Keeps the IR's order of blocks"},
    {{"use-mbpi", "false"}, FAMILY_ANY, "Lets branch probabilities steer the back end"},
    {{"disable-machine-licm", "true"}, FAMILY_ANY, "Leaves invariant machine code in its loop"},
    {{"disable-machine-sink", "true"}, FAMILY_ANY, "Does not sink machine instructions"},
    {{"machine-sink-split", "false"}, FAMILY_ANY, "Splits critical edges to sink into them"},
    {{"disable-phi-elim-edge-splitting", "true"}, FAMILY_ANY, "Adds no blocks for phi copies"},
    {{"grow-region-complexity-budget", "0"}, FAMILY_ANY, "Effort for splitting ranges by region"},
    {{"split-spill-mode", "size default"}, FAMILY_ANY, "Where split ranges are spilled"},
    {{"disable-machine-cse", "true"}, FAMILY_ANY, "Recomputes repeated machine instructions"},
    {{"aggressive-machine-cse", "true"}, FAMILY_ANY, "Shares repeated instructions at any cost"},
    {{"disable-2addr-hack", "false"}, FAMILY_X86, "Turns off scheduling for two-address code"},
    {{"huge-size-for-split", "0"}, FAMILY_ANY, "Size from which a constant's range is not split"},
    {{"greedy-reverse-local-assignment", "true"}, FAMILY_ANY, "Assigns registers bottom-up"},
    {{"join-splitedges", "true"}, FAMILY_ANY, "Coalesces copies on split edges first"},
    {{"min-jump-table-entries", "6 10"}, FAMILY_ANY, "Cases that a jump table needs"},
    {{"optsize-jump-table-density", "20 70"},
     FAMILY_ANY,
     "Percentage of a table that must be used"},
    {{"tail-merge-size", "1 2"}, FAMILY_ANY, "Instructions that merged tails must share"},
    /* With a link register, a second round puts calls in the first one's functions without saving
       it. */
    {{"machine-outliner-reruns", "2"},
     FAMILY_X86,
     "Further rounds of outlining",
     TIER_EXPERIMENTAL},
    {{"enable-misched", "false"}, FAMILY_ANY, "Schedules before register allocation"},
    {{"misched-prera-direction", "topdown bidirectional"}, FAMILY_ANY, "Direction of scheduling"},
    /* list-ilp crashes on AArch64 with some vector code, and on ARM without NEON. */
    {{"pre-RA-sched", "source list-burr list-ilp"},
     FAMILY_ANY & ~FAMILY_AARCH64,
     "Order of selected instructions",
     .last_fails_on = FAMILY_ARM},
    {{"aggressive-ext-opt", "true"}, FAMILY_X86, "Reuses extended values across blocks"},
    {{"enable-shrink-wrap", "false"}, FAMILY_ANY, "Moves prologues past early exits"},
    {{"x86-br-merging-base-cost", "-1 0"}, FAMILY_X86, "Cost up to which conditions are merged"},
    {{"x86-cmov-converter-force-all", "true"}, FAMILY_X86, "Turns conditional moves into branches"},
    {{"x86-cmov-converter", "false"}, FAMILY_X86, "Turns slow conditional moves into branches"},
    {{"riscv-disable-cost-per-use", "true"}, FAMILY_RISCV, "Ignores which registers compress"},
    {{"riscv-min-jump-table-entries", "8 100"}, FAMILY_RISCV, "Cases that a jump table needs"},
    {{"riscv-use-aa", "false"}, FAMILY_RISCV, "Uses alias analysis in code generation"},
    {{"riscv-enable-machine-combiner", "false"}, FAMILY_RISCV, "Regroups instructions for latency"},
    {{"disable-post-ra", "true"}, FAMILY_ARM, "Does not schedule after register allocation"},
    {{"disable-shifter-op", "true"}, FAMILY_ARM, "Folds no shifts into operands"},
    {{"arm-prera-ldst-opt-reorder-limit", "0"}, FAMILY_ARM, "Loads and stores moved to pair them"},

    SPEED("align-all-functions", "5 6", FAMILY_ANY,
          "Functions start at a multiple of 2 to this power"),
    SPEED("align-all-nofallthru-blocks", "4 5", FAMILY_ANY, "So do blocks that are only jumped to"),
    SPEED("x86-experimental-pref-innermost-loop-alignment", "0 5 6", FAMILY_X86,
          "And innermost loops"),
    SPEED("enable-ext-tsp-block-placement", "true", FAMILY_ANY,
          "Orders blocks for the shortest hot jumps"),
    SPEED("force-precise-rotation-cost", "true", FAMILY_ANY, "Weighs every way to lay a loop out"),
    SPEED("tail-dup-placement-threshold", "0 8 20", FAMILY_ANY,
          "Instructions copied to save a jump in layout"),
    SPEED("tail-dup-size", "0 8", FAMILY_ANY, "Instructions copied to save a jump, earlier"),
    SPEED("tail-dup-pred-size", "1000", FAMILY_ANY,
          "Predecessors that may each get a copy of a dispatch"),
    SPEED("switch-peel-threshold", "20 101", FAMILY_ANY,
          "Percentage from which a case is tested first"),
    SPEED("regalloc-csr-first-time-cost", "0 64", FAMILY_ANY,
          "Cost of first using a callee-saved register"),
    SPEED("sink-insts-to-avoid-spills", "true", FAMILY_ANY,
          "Moves code back into loops to free registers"),
    SPEED("lsr-insns-cost", "false", FAMILY_X86,
          "Picks induction variables for the fewest instructions"),
    SPEED("lsr-drop-solution", "true", FAMILY_ANY,
          "Keeps a loop's own induction variables if they cost less"),
    SPEED("x86-cmov-converter-force-mem-operand", "false", FAMILY_X86,
          "Turns conditional loads into branches"),
    SPEED("x86-cmov-converter-threshold", "1 16", FAMILY_X86,
          "Cycles that a branch must save over a move"),
    {{"profile-guided-section-prefix", "false"},
     FAMILY_ANY,
     "Hot code keeps its section's name",
     .is_fixed = true},

    /* A count of operations cannot tell what these passes are worth, so its recipes keep them. */
    {{"disable-lsr", "false"}, FAMILY_ANY, "The back end runs loop-reduce", .is_fixed = true},
    {{"disable-cgp", "false"}, FAMILY_ANY, "The back end runs codegenprepare", .is_fixed = true},
    {{"disable-constant-hoisting", "false"},
     FAMILY_ANY,
     "The back end runs consthoist",
     .is_fixed = true},

    /* A large function can end up with two copies of one constant, at different addresses. */
    {{"arm-promote-constant", "true"},
     FAMILY_ARM,
     "Puts small constants in literal pools",
     TIER_EXPERIMENTAL},
    /* Miscompiles calls that pass `long double` on x86-64, and crashes the back end there. */
    {{"enable-ipra", "true"},
     FAMILY_ANY,
     "Keeps values in registers that a callee leaves alone",
     TIER_EXPERIMENTAL},
};

unsigned knob_count(void) {
    return G_N_ELEMENTS(KNOBS);
}

const Knob *knob_at(unsigned kind) {
    return &KNOBS[kind];
}
