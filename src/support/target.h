/* What a unit's command line says about the code to generate, beyond what its IR records. */
#pragma once

/* Processor families, as a set. Knobs and steps say which ones they apply to. */
typedef enum {
    FAMILY_X86 = 1 << 0,
    FAMILY_ARM = 1 << 1,
    FAMILY_AARCH64 = 1 << 2,
    FAMILY_RISCV = 1 << 3,
    FAMILY_OTHER = 1 << 4,
    FAMILY_ANY = (1 << 5) - 1,
} Family;

/* As the store and the model name it. */
static inline const char *family_name(Family family) {
    static const char *const NAMES[] = {"x86", "arm", "aarch64", "riscv", "other"};
    return NAMES[__builtin_ctz(family)];
}

/* The strings are borrowed and never NULL. */
typedef struct {
    const char *triple;
    const char *cpu;
    const char *features;
    const char *abi;
    const char *relocation;
    const char *code_model;
    const char *level;          /* "1", "2", "3", "s" or "z". */
    const char *const *options; /* The user's -mllvm options. They win over ours. */
    Family family;
    bool is_whole;           /* The merged program of a link under -flto. */
    bool has_unwind_records; /* Every function gets a record in .eh_frame. */
    bool unroll_loops;
    bool vectorize_loops;
    bool vectorize_slp;
} Target;
