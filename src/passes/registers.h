/* The registers that short encodings can name. */
#pragma once

#include "support/target.h"

/* As an `asm` constraint, spelled as in IR. */
static inline const char *short_registers(const Target *target) {
    if (target->family == FAMILY_X86)
        return "R";
    return target->family == FAMILY_RISCV ? "^cr" : "l";
}
