/* Where an epilogue is as short as a jump, returning on the spot saves the copy into the register
 * that a shared return would need. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { PART };

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(blocks->pdata[i]);
        if (jump_reaches_return(jump) && places_take(&places))
            jump_replace_with_return(jump);
    }
}

const Step step_return_early = {"return-early",
                                "Returns on the spot rather than through one exit",
                                {0, 0, 10},
                                .run_function = run,
                                .parameters = {PART_PARAMETER}};
