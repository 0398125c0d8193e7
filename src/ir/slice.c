/* The C API cannot copy one function out of a module, and a clone for each function is quadratic.
 * So the module is halved, and each half again, dropping what that half does not use. */
#include "ir/slice.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>

/* Bytes. Larger tables lose their contents, which every state's hash would otherwise read. */
enum { LARGEST_TABLE = 512 };

static const char NEIGHBOUR[] = "hone-neighbour";

typedef struct {
    Machine *machine;
    SliceVisitor visit;
    void *data;
} Cutter;

/* Tables of pointers stay whole: the labels that they name must keep their addresses taken. */
static bool keeps_contents(LLVMModuleRef module, LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    bool holds_pointers = LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
                          LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind;
    return LLVMIsGlobalConstant(global) &&
           (holds_pointers ||
            LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) <= LARGEST_TABLE);
}

/* An alias or an ifunc needs its target's body, so its users get a declaration instead. */
static void replace_with_declaration(LLVMModuleRef module, LLVMValueRef global) {
    g_autofree char *name = g_strconcat(value_name(global), ".declared", NULL);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    LLVMValueRef declaration =
        LLVMGetTypeKind(type) == LLVMFunctionTypeKind
            ? LLVMAddFunction(module, name, type)
            : LLVMAddGlobalInAddressSpace(module, type, name,
                                          LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
    if (LLVMIsAFunction(declaration))
        attribute_set(declaration, NEIGHBOUR, "");
    LLVMReplaceAllUsesWith(global, declaration);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
}

/* Afterwards only the functions keep anything alive. Changing a linkage keeps `dso_local`. */
static void loosen(LLVMModuleRef module) {
    LLVMSetModuleInlineAsm2(module, "", 0);
    FOR_EACH_ALIAS (alias, module)
        replace_with_declaration(module, alias);
    FOR_EACH_IFUNC (ifunc, module)
        replace_with_declaration(module, ifunc);
    FOR_EACH_GLOBAL (global, module) {
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage) {
            LLVMDeleteGlobal(global);
        } else if (!LLVMIsDeclaration(global)) {
            if (!keeps_contents(module, global))
                LLVMSetInitializer(global, NULL);
            LLVMSetComdat(global, NULL);
            LLVMSetLinkage(global, LLVMIsDeclaration(global) ? LLVMExternalLinkage
                                                             : LLVMLinkOnceODRLinkage);
        }
    }
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function)) {
            LLVMSetComdat(function, NULL);
            LLVMSetLinkage(function, LLVMExternalLinkage);
            attribute_set(function, NEIGHBOUR, "");
        }
    }
}

static GPtrArray *bodies_of(LLVMModuleRef module) {
    GPtrArray *bodies = g_ptr_array_new();
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            g_ptr_array_add(bodies, function);
    return bodies;
}

static bool drop_bodies(Machine *machine, LLVMModuleRef module, unsigned from, unsigned to,
                        GError **error) {
    g_autoptr(GPtrArray) bodies = bodies_of(module);
    for (unsigned i = from; i < to; i++)
        LLVMSetLinkage(bodies->pdata[i], LLVMAvailableExternallyLinkage);
    return machine_run(machine, module, (Pipeline){"elim-avail-extern,globaldce"}, error);
}

static bool cut(const Cutter *cutter, LLVMModuleRef module, GError **error) {
    g_autoptr(GPtrArray) bodies = bodies_of(module);
    if (bodies->len == 1) {
        /* Passes can still read these constants, but they add nothing to the object. */
        FOR_EACH_GLOBAL (global, module)
            if (!LLVMIsDeclaration(global))
                LLVMSetLinkage(global, LLVMAvailableExternallyLinkage);
        cutter->visit(bodies->pdata[0], module, cutter->data);
    }
    if (bodies->len <= 1)
        return true;
    unsigned half = bodies->len / 2;
    LLVMModuleRef first = LLVMCloneModule(module);
    bool done =
        drop_bodies(cutter->machine, first, half, bodies->len, error) && cut(cutter, first, error);
    LLVMDisposeModule(first);
    return done && drop_bodies(cutter->machine, module, 0, half, error) &&
           cut(cutter, module, error);
}

bool slices_cut(Machine *machine, LLVMModuleRef module, SliceVisitor visit, void *data,
                GError **error) {
    if (!machine_run(machine, module, (Pipeline){"name-anon-globals"}, error))
        return false;
    loosen(module);
    return machine_run(machine, module, (Pipeline){"globaldce"}, error) &&
           cut(&(Cutter){machine, visit, data}, module, error);
}

bool slice_has_neighbour(LLVMValueRef function) {
    return attribute_has(function, NEIGHBOUR);
}
