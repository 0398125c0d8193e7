/* Vector units go by the features that the front end has given each function. */
#include "loops/plan/hardware.h"

#include "support/words.h"

enum { WORD_BITS = 64, SCALAR_REGISTERS = 16 };

/* The first that a function has. NULL is a feature that all of a family have. */
static const struct {
    Family family;
    const char *feature;
    unsigned bytes, registers;
} UNITS[] = {{FAMILY_X86, "+avx512f", 64, 32},
             {FAMILY_X86, "+avx", 32, 16},
             {FAMILY_X86, NULL, 16, 16},
             {FAMILY_AARCH64, NULL, 16, 32}};

static Words *features_of(LLVMValueRef function) {
    g_autofree char *features = attribute_value(function, "target-features");
    return words_split(g_strdelimit(features, ",", ' '));
}

/* Lanes that are not in use can raise floating-point exceptions, and buffers come from mmap. */
static const char *find_clash(LLVMModuleRef module) {
    for (const char *const *name =
             WORDS("fetestexcept", "feenableexcept", "fegetexceptflag", "_FortranAMapException");
         *name; name++)
        if (LLVMGetNamedFunction(module, *name))
            return "its file watches for floating-point exceptions";
    for (const char *const *name = WORDS("mmap", "munmap", "madvise"); *name; name++)
        if (LLVMGetNamedGlobal(module, *name) &&
            !global_is_local(LLVMGetNamedGlobal(module, *name)))
            return "a variable in its file has the name of a system call";
    return NULL;
}

const char *hardware_obstacle(LLVMValueRef function, const Target *target) {
    g_autoptr(Words) features = features_of(function);
    if (!strstr(target->triple, "linux") || strstr(target->triple, "android") ||
        LLVMGetIntTypeWidth(word_type(function)) != WORD_BITS ||
        !(target->family & (FAMILY_X86 | FAMILY_AARCH64 | FAMILY_RISCV)) ||
        attribute_has(function, "no-builtins"))
        return "its target is not 64-bit Linux with a C library";
    return attribute_has(function, "noimplicitfloat") || attribute_has(function, "strictfp") ||
                   words_contain(features, "-sse2") || words_contain(features, "-neon") ||
                   words_contain(features, "+soft-float")
               ? "your flags restrict its use of floating point"
               : find_clash(LLVMGetGlobalParent(function));
}

Hardware hardware_of(LLVMValueRef function, const Target *target) {
    g_autoptr(Words) features = features_of(function);
    g_autofree char *preferred = attribute_value(function, "prefer-vector-width");
    unsigned most = *preferred ? (unsigned)g_ascii_strtoull(preferred, NULL, 10) / CHAR_BIT : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (UNITS[i].family == target->family &&
            (!UNITS[i].feature || words_contain(features, UNITS[i].feature)))
            return (Hardware){target->vectorize_loops ? MIN(UNITS[i].bytes, most ? most : G_MAXUINT)
                                                      : 0,
                              UNITS[i].registers, target->unroll_loops};
    return (Hardware){0, SCALAR_REGISTERS, target->unroll_loops};
}
