#define LEAN "sroa early-cse<memssa> jump-threading correlated-propagation simplifycfg<bonus-inst-threshold=0> instcombine aggressive-instcombine tailcallelim reassociate constraint-elimination loop-idiom gvn<no-pre;no-load-pre> gvn-hoist sccp bdce instcombine jump-threading<jump-threading-across-loop-headers=true> correlated-propagation adce memcpyopt dse gvn-sink simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts;bonus-inst-threshold=0> instcombine div-rem-pairs consthoist typepromotion codegenprepare"
#define PRE "module minsize simplifycfg sroa early-cse ipsccp globalopt "
#define FIN "\nfinish constmerge rel-lookup-table-converter\n"
#define K "knobs enable-machine-outliner=always apply-ext-tsp-for-size=true disable-machine-licm=true\n"
static const struct { Family families; const char *recipe; } UNIT_STARTS[] = {
 {FAMILY_ANY, K PRE "instcombine simplifycfg inline deadargelim globalopt\nfunctions " LEAN FIN},
 {FAMILY_ANY, K PRE "inline-plain deadargelim globalopt\nfunctions " LEAN FIN},
 {FAMILY_ANY, K PRE "instcombine simplifycfg inline-simplify deadargelim globalopt\nfunctions " LEAN FIN},
 {FAMILY_ANY, PRE "instcombine simplifycfg inline-simplify deadargelim globalopt\nfunctions " STOCK_FUNCTION FIN},
};
static const char *const FUNCTION_STARTS[] = {LEAN, STOCK_FUNCTION, "simplifycfg codegenprepare"};
