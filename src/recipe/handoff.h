/* How a driver, which does not link LLVM, has `hone` apply a recipe:
 *
 *     hone apply STEM MODE LOCK SOURCE clang -cc1 ...
 *
 * It reads STEM.bc. A MODE that is not empty names the recipe; otherwise it takes LOCK's for
 * SOURCE. It writes STEM.tuned.bc, and STEM.answer: a verdict, the entry's flags and code, and the
 * options for the back end, as words. */
#pragma once

#define HANDOFF_COMMAND "apply"
/* `hone flatten FILE...` rewrites bitcode without its ThinLTO summary, so that a link merges it. */
#define FLATTEN_COMMAND "flatten"

/* Under these two, the plain compile has been recorded in the journal STEM.notes, and LOCK is where
 * a lock is or would be. */
#define MODE_QUICK "quick"
#define MODE_INCREMENTAL "incremental"
#define HANDOFF_NOTES ".notes"
#define MODEL_VARIABLE "HONE_MODEL"

#define MODE_RANDOM "random:"   /* And a seed. */
#define MODE_RECIPE "recipe:"   /* And a file. */
#define MODE_CLASSIC "classic:" /* And letters. */

#define HANDOFF_INPUT ".bc"
#define HANDOFF_OUTPUT ".tuned.bc"
#define HANDOFF_ANSWER ".answer"

#define VERDICT_SHIP "ship"       /* It was measured on this code, or is not for size. */
#define VERDICT_COMPARE "compare" /* Ship it only if it beats the plain compile. */
#define VERDICT_PLAIN "plain"     /* There is no recipe, and no output. */

enum { ANSWER_VERDICT, ANSWER_FLAGS, ANSWER_CODE, ANSWER_OPTIONS };

/* What it prints for the user starts with this. */
#define HANDOFF_REMARK "note: "

/* Its exit status when the lock or the model is at fault. Any other failure is LLVM's or ours. */
enum { HANDOFF_BAD_LOCK = 3 };
