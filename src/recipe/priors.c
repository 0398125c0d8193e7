/* These were chosen by measuring gain against processor time on the benchmark's development
 * programs and a few others, never on its held-out ones. */
#include "recipe/priors.h"

#define X86 FAMILY_X86
#define ANY FAMILY_ANY

#define PREPARE "module minsize simplifycfg sroa early-cse ipsccp globalopt "
#define TIDY                                                                                       \
    " deadargelim globalopt narrow-tables\nfinish constmerge "                                     \
    "rel-lookup-table-converter\nfunctions "
#define THREADING                                                                                  \
    "roll<tables> early-cse<memssa> jump-threading simplifycfg<forward-switch-cond;"               \
    "switch-range-to-icmp;sink-common-insts;no-simplify-cond-branch;"                              \
    "simplifycfg-branch-fold-threshold=0> gvn merge-tails "                                        \
    "aggressive-instcombine sccp tailcallelim reassociate loop-rotate break-crit-edges "           \
    "gvn-hoist instcombine jump-threading "                                                        \
    "correlated-propagation dse speculative-execution jump-threading loop-rotate "                 \
    "merge-tails consthoist codegenprepare rebase<least=14>"
#define FOLDING                                                                                    \
    "roll<tables> early-cse<memssa> simplifycfg<switch-range-to-icmp> instcombine "                \
    "simplifycfg<forward-switch-cond;switch-range-to-icmp;sink-common-insts;"                      \
    "no-speculate-blocks;simplifycfg-branch-fold-threshold=0> "                                    \
    "jump-threading<jump-threading-threshold=12> instcombine "                                     \
    "sccp simplifycfg<switch-range-to-icmp;"                                                       \
    "switch-to-arithmetic;switch-to-lookup;sink-common-insts;no-speculate-blocks;"                 \
    "bonus-inst-threshold=3;phi-node-folding-threshold=4;"                                         \
    "simplifycfg-branch-fold-threshold=0> gvn-hoist constraint-elimination "                       \
    "correlated-propagation dse speculative-execution early-cse<memssa> "                          \
    "arrange<order=before-successor> instcombine<instcombine-code-sinking=false;"                  \
    "instcombine-negator-enabled=false> loop-rotate sink tailcallelim merge-tails "                \
    "codegenprepare rebase<low>"
#define LOOPING                                                                                    \
    "jump-threading correlated-propagation simplifycfg<switch-to-lookup;"                          \
    "hoist-common-insts;sink-common-insts;two-entry-phi-node-folding-threshold=0> "                \
    "instcombine tailcallelim licm merge-tails loop-idiom indvars gvn-hoist gvn "                  \
    "loop-deletion return-early gvn-hoist sccp memcpyopt dse "                                     \
    "simplifycfg<switch-range-to-icmp;switch-to-lookup;hoist-common-insts;"                        \
    "sink-common-insts> consthoist codegenprepare rebase"
#define LOWERING                                                                                   \
    "roll<tables> gvn-hoist merge-tails<least=1> simplifycfg<forward-switch-cond;"                 \
    "switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;no-keep-loops;"                    \
    "hoist-common-insts;sink-common-insts;bonus-inst-threshold=0> instcombine "                    \
    "div-rem-pairs tailcallelim merge-tails consthoist typepromotion codegenprepare "              \
    "rebase"

const char STOCK_FUNCTION[] =
    "simplify float2int loop-rotate<no-header-duplication> loop-deletion infer-alignment "
    "instcombine simplifycfg<forward-switch-cond;switch-range-to-icmp;"
    "switch-to-arithmetic;switch-to-lookup;no-keep-loops;hoist-common-insts;"
    "sink-common-insts> slp-vectorizer vector-combine instcombine licm instsimplify "
    "div-rem-pairs tailcallelim simplifycfg<switch-range-to-icmp;switch-to-arithmetic> "
    "loop-reduce consthoist typepromotion codegenprepare";

const char STOCK_KNOBS[] =
    "knobs disable-lsr=false disable-cgp=false disable-constant-hoisting=false\n";

const char SPEED_KNOBS[] = "knobs disable-lsr=false disable-cgp=false "
                           "disable-constant-hoisting=false profile-guided-section-prefix=false";

const char *const PRIOR_PIPELINES[] = {"pgo-icall-prom stock-fast", "pgo-icall-prom stock",

                                       "pgo-icall-prom stock stock-fast", NULL};

const char PRIOR_SPEED_KNOBS[] =
    "disable-machine-licm disable-machine-sink split-spill-mode greedy-reverse-local-assignment "
    "min-jump-table-entries enable-misched misched-prera-direction pre-RA-sched enable-shrink-wrap "
    "x86-br-merging-base-cost x86-cmov-converter-force-all x86-cmov-converter disable-post-ra";

const char PRIOR_FAST_KNOBS[] =
    "align-all-functions=6 enable-ext-tsp-block-placement=true tail-dup-size=8";

const char PRIOR_SIZE_OPTIONS[] =
    "-inline-call-penalty=0 -two-entry-phi-node-folding-threshold=0 -indvars-widen-indvars=false "
    "-bonus-inst-threshold=0 -replexitval=never -enable-pre=false -jump-threading-threshold=0 "
    "-inline-threshold=0";

const char PRIOR_SIZE_KNOBS[] = "enable-machine-outliner apply-ext-tsp-for-size";

const Prior PRIOR_KNOBS[] = {
    {X86, "knobs enable-machine-outliner=always apply-ext-tsp-for-size=true "
          "disable-machine-licm=true x86-br-merging-base-cost=-1"},
    {ANY, "knobs apply-ext-tsp-for-size=true disable-machine-licm=true tail-merge-size=1"},
    {},
};

#define AFTER_STOCK                                                                                \
    "module stock minsize" TIDY "roll merge-tails consthoist typepromotion codegenprepare rebase"

const char PRIOR_TEMPLATES[] =
    "knobs apply-ext-tsp-for-size=true disable-machine-licm=true\n" AFTER_STOCK;

const char PRIOR_DEAR_OUTLINING[] = "knobs outliner-benefit-threshold=24\nmodule outline";

const char PRIOR_LAST_STEP[] = "preserve";

const Prior PRIOR_UNITS[] = {
    {ANY, PREPARE "inline-plain<inline-call-penalty=0>" TIDY THREADING},
    {ANY, PREPARE "inline<inline-call-penalty=0;bonus-inst-threshold=0>" TIDY FOLDING},
    {ANY, PREPARE "inline<bonus-inst-threshold=0>" TIDY LOOPING},
    {ANY, PREPARE "instcombine simplifycfg inline-simplify<bonus-inst-threshold=0>" TIDY LOWERING},
    {ANY, AFTER_STOCK},
    {},
};

const Prior PRIOR_COUNTED_UNITS[] = {
    {ANY, "module stock"},
    {ANY, "module stock\nfunctions strength adce lazy-motion clean"},
    {ANY, "module sroa early-cse ipsccp globalopt inline-plain<inline-threshold=50>\nfunctions "
          "loop-rotate number-scc licm reassociate lazy-motion strength adce clean"},
    {},
};

const Prior PRIOR_FUNCTIONS[] = {
    {ANY, FOLDING},
    {ANY, "bdce sink gvn-hoist codegenprepare break-crit-edges instcombine rebase<whole;low> "
          "slide merge-tails<least=1> attributes<no-jump-tables> return-early "
          "weigh<favour=first> reassociate"},
    {ANY, THREADING},
    {ANY, "roll jump-threading gvn<gvn-max-block-speculations=0> merge-tails instcombine "
          "simplifycfg<simplifycfg-branch-fold-threshold=0> loop-rotate merge-tails "
          "indvars<indvars-widen-indvars=false> gvn gvn-hoist sccp dse "
          "simplifycfg<switch-range-to-icmp;switch-to-lookup;hoist-common-insts;"
          "sink-common-insts> instcombine tailcallelim lower-switch "
          "loop-reduce<lsr-drop-solution=true> consthoist "
          "codegenprepare<addr-sink-using-gep=false> simplifycfg<switch-range-to-icmp;"
          "no-keep-loops;sink-common-insts;phi-node-folding-threshold=4> return-early unselect "
          "rebase<low>"},
    {ANY, "jump-threading<jump-threading-threshold=12> indvars tailcallelim "
          "correlated-propagation instcombine simplifycfg<bonus-inst-threshold=0> "
          "jump-threading<jump-threading-threshold=12> reassociate gvn<no-pre;no-load-pre> "
          "gvn-hoist bdce simplifycfg<forward-switch-cond;switch-range-to-icmp;"
          "switch-to-arithmetic;switch-to-lookup;no-keep-loops;hoist-common-insts;"
          "sink-common-insts;bonus-inst-threshold=0> instcombine codegenprepare "
          "rebase<least=5> weigh"},
    {ANY, LOOPING},
    {ANY, LOWERING},
    {ANY, STOCK_FUNCTION},
    {ANY, "lower-switch simplifycfg<switch-range-to-icmp;sink-common-insts;"
          "no-simplify-cond-branch;simplifycfg-branch-fold-threshold=0> jump-threading "
          "tailcallelim codegenprepare share<callees>"},
    {},
};

const Prior PRIOR_STRINGS[] = {
    {ANY, "ppppppvzon"},
    {ANY, "tdppppopxn"},
    {ANY, "xttdpppnlo"},
    {ANY, "rvztdpvzno"},
    {ANY, "ppppptdoxn"},
    {ANY, "onpczrotdx"},
    {},
};

const PriorEdit PRIOR_EDITS[] = {
    {PART_MODULE, ANY, ZONE_PIVOT, "inline<inline-call-penalty=0;bonus-inst-threshold=0>"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline-plain<inline-threshold=-20>"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline-simplify<inline-call-penalty=0>"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline-plain"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline-plain<inline-call-penalty=0>"},
    {PART_MODULE, ANY, ZONE_PIVOT, "inline-simplify<inline-threshold=50>"},
    {PART_MODULE, ANY, ZONE_AFTER, "ipsccp"},
    {PART_MODULE, ANY, ZONE_BEFORE, "argpromotion"},
    {PART_MODULE, ANY, ZONE_AFTER, "mergefunc"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "share<callees>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "confine"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "jump-threading"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "share"},
    {PART_FUNCTIONS, X86, ZONE_AFTER, "unselect<invert>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "reuse-tested"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "arrange<order=before-successor>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "merge-tails<least=1>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "sink"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "roll<tables;least=1>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "confine<rank=2>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "share<callees;rank=2>"},
    {PART_FUNCTIONS, X86, ZONE_BEFORE, "return-early"},
    {PART_FUNCTIONS, X86, ZONE_AFTER, "slide"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "gvn<no-pre>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "rebase<whole>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER,
     "instcombine<instcombine-code-sinking=false;instcombine-negator-enabled=false>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "unselect"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "slide<up>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "confine<rank=3>"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "loop-reduce<lsr-exp-narrow=true>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "break-crit-edges"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "loop-rotate<no-header-duplication>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "arrange"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "lower-switch"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "share<rank=2>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "weigh"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "recompute"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "spread-loads"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "weigh<favour=last>"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE,
     "consthoist<consthoist-with-block-frequency=false;consthoist-gep=true>"},
    {PART_FUNCTIONS, ANY, ZONE_BEFORE, "licm<disable-licm-promotion=true>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "rebase<low;least=5>"},
    {PART_FUNCTIONS, X86, ZONE_AFTER, "attributes<frame-pointer>"},
    {PART_FUNCTIONS, ANY, ZONE_AFTER, "attributes<no-jump-tables>"},
    {PART_FINISH, ANY, ZONE_AFTER, "mergefunc"},
    {PART_FINISH, ANY, ZONE_AFTER, "narrow-tables"},
    {PART_FINISH, ANY, ZONE_AFTER, "ipsccp"},
    {PART_FINISH, ANY, ZONE_AFTER, "deadargelim"},
    {},
};
