/* The C API can set an option but not unset it, so this calls LLVM's own reset by its C++ name. */
#include "ir/options.h"

#include "support/hash.h"
#include "support/words.h"

#include <llvm-c/Support.h>

void llvm_reset_options(void) __asm__("_ZN4llvm2cl25ResetAllOptionOccurrencesEv");

void options_use(const char *ours, const char *const *users) {
    static Hash in_force;
    Hash wanted = hash_text(0, ours);
    for (const char *const *option = users; *option; option++)
        wanted = hash_text(wanted, *option);
    if (wanted == in_force)
        return;
    in_force = wanted;

    g_autoptr(Words) argv = words_split(ours);
    g_ptr_array_insert(argv, 0, g_strdup("hone"));
    words_add_all(argv, users);
    llvm_reset_options();
    LLVMParseCommandLineOptions((int)argv->len, words_of(argv), "");
}
