/* Puts variants in front of their nests. */
#pragma once

#include "ir/machine.h"
#include "loops/code/entrance.h"
#include "loops/variant.h"

/* To unoptimised IR. A variant whose nest has changed, or that is not legal in any part, is left
 * out. Kernels are then optimised, and hidden from all passes until nests_release. */
bool nests_transform(Machine *machine, LLVMModuleRef module, const GArray *variants,
                     GError **error);
void nests_release(LLVMModuleRef module);

/* The rest is for trying variants out. */

/* Prepares the variants' functions, and visits each nest that they name once, with the first of
 * them to do so. */
typedef void (*NestVisitor)(Nest *nest, const Variant *variant, const Target *target, void *data);
bool nests_visit(Machine *machine, LLVMModuleRef module, const GArray *variants, NestVisitor visit,
                 void *data, GError **error);

/* NULL if there is none for this shape. */
const Model *nest_model(Nest *nest, const Shape *shape, bool reassociates_anyway);

/* Goes to the entrance's `after` if the variant has run, and otherwise goes on. */
void variant_try(const Entrance *entrance, const Variant *variant, const Model *model,
                 const GPtrArray *plans);

bool kernels_finish(Machine *machine, LLVMModuleRef module, GError **error);
