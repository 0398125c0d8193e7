/* ORC places sections where we tell it to, and asks us for the symbols that no object defines. */
#include "probe/loader.h"

#include "probe/jit.h"
#include "runtime/host.h"
#include "support/words.h"

#include <errno.h>
#include <glib-unix.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct Loader {
    GPid host;
    int socket;
    int output; /* The host's standard output. */
    HostRun *arena;
    unsigned unwinds;
    GHashTable *addresses; /* What the host has answered, by name. */
    LLVMOrcLLJITRef jit;
};

static bool send_order(const Loader *loader, HostOrder order, const char *text) {
    HostRequest request;
    request.order = order;
    size_t length = MIN(g_strlcpy(request.text, text, HOST_TEXT) + 1, HOST_TEXT);
    return send(loader->socket, &request, sizeof request.order + length, MSG_NOSIGNAL) > 0;
}

static bool receive_answer(const Loader *loader, uint64_t *answer) {
    return recv(loader->socket, answer, sizeof *answer, 0) == sizeof *answer;
}

static uint64_t find_in_host(const Loader *loader, const char *name) {
    uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(loader->addresses, name));
    if (!address && send_order(loader, HOST_FIND, name) && receive_answer(loader, &address))
        g_hash_table_insert(loader->addresses, g_strdup(name), GSIZE_TO_POINTER(address));
    return address;
}

/* A symbol left undefined would be looked for in this process next, so that is an error. */
static LLVMErrorRef define_imports(LLVMOrcDefinitionGeneratorRef, void *data,
                                   LLVMOrcLookupStateRef *, LLVMOrcLookupKind,
                                   LLVMOrcJITDylibRef library, LLVMOrcJITDylibLookupFlags,
                                   LLVMOrcCLookupSet wanted, size_t count) {
    g_autofree LLVMOrcCSymbolMapPair *symbols = g_new(LLVMOrcCSymbolMapPair, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = LLVMOrcSymbolStringPoolEntryStr(wanted[i].Name);
        symbols[i] = (LLVMOrcCSymbolMapPair){
            wanted[i].Name, {find_in_host(data, name), {LLVMJITSymbolGenericFlagsExported}}};
        if (!symbols[i].Sym.Address)
            return LLVMCreateStringError(name);
    }
    for (size_t i = 0; i < count; i++)
        LLVMOrcRetainSymbolStringPoolEntry(wanted[i].Name);
    return LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(symbols, count));
}

static uint8_t *place_code(void *data, uintptr_t size, unsigned alignment, unsigned,
                           const char *name) {
    Loader *loader = data;
    HostRun *arena = loader->arena;
    uint64_t start = (arena->size + MAX(alignment, 1) - 1) / MAX(alignment, 1) * MAX(alignment, 1);
    if (start + size > ARENA_SIZE)
        return NULL;
    arena->size = start + size;
    if (g_str_equal(name, ".eh_frame") && loader->unwinds + 1 < HOST_MOST_UNITS)
        arena->unwinds[loader->unwinds++] = ARENA_ADDRESS + start;
    return (uint8_t *)arena + start;
}

static uint8_t *place_data(void *loader, uintptr_t size, unsigned alignment, unsigned number,
                           const char *name, LLVMBool) {
    return place_code(loader, size, alignment, number, name);
}

static void *pass_on(void *loader) {
    return loader;
}

static LLVMBool protect_nothing(void *, char **) {
    return false;
}

static void free_nothing(void *) {}

static LLVMOrcObjectLayerRef make_layer(void *loader, LLVMOrcExecutionSessionRef session,
                                        const char *) {
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, loader, pass_on, free_nothing, place_code, place_data, protect_nothing,
        free_nothing);
}

static bool start_jit(Loader *loader, GError **error) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, make_layer, loader);
    if (!jit_check(LLVMOrcCreateLLJIT(&loader->jit, builder), error))
        return false;
    LLVMOrcJITDylibAddGenerator(
        LLVMOrcLLJITGetMainJITDylib(loader->jit),
        LLVMOrcCreateCustomCAPIDefinitionGenerator(define_imports, loader, NULL));
    return true;
}

static bool start_host(Loader *loader, const char *command, const char *const *environment,
                       int memory, GError **error) {
    int sockets[2], pipe[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 ||
        pipe2(pipe, O_CLOEXEC) != 0)
        return fail(error, ERROR_FAILED, "cannot start a host: %s", g_strerror(errno));
    loader->socket = sockets[0];
    loader->output = pipe[0];
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, WORDS("/bin/sh", "-c", command), environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, process_detach_to_measure, NULL, -1,
        pipe[1], -1, (int[]){sockets[1], memory}, (int[]){HOST_SOCKET, HOST_ARENA}, 2,
        &loader->host, NULL, NULL, NULL, error);
    close(sockets[1]);
    close(pipe[1]);
    return started;
}

Loader *loader_new(const char *command, const char *const *environment, GError **error) {
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){.socket = -1,
                       .output = -1,
                       .arena = MAP_FAILED,
                       .addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    int memory = memfd_create("arena", MFD_CLOEXEC);
    if (ftruncate(memory, ARENA_SIZE) == 0)
        loader->arena = mmap((void *)ARENA_ADDRESS, ARENA_SIZE, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_FIXED_NOREPLACE, memory, 0);
    bool done = (loader->arena != MAP_FAILED ||
                 fail(error, ERROR_FAILED, "cannot map an arena: %s", g_strerror(errno))) &&
                start_host(loader, command, environment, memory, error) && start_jit(loader, error);
    close(memory);
    if (!done)
        g_clear_pointer(&loader, loader_free);
    return loader;
}

void loader_free(Loader *loader) {
    if (loader->jit)
        jit_check(LLVMOrcDisposeLLJIT(loader->jit), NULL);
    close(loader->socket);
    close(loader->output);
    if (loader->host)
        waitpid(loader->host, NULL, 0);
    if (loader->arena != MAP_FAILED)
        munmap(loader->arena, ARENA_SIZE);
    g_hash_table_unref(loader->addresses);
    g_free(loader);
}

static bool link_program(Loader *loader, const Program *program, GError **error) {
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(loader->jit);
    HostRun *arena = loader->arena;
    if (!jit_check(LLVMOrcJITDylibClear(library), error))
        return false;
    arena->size = sizeof *arena;
    loader->unwinds = 0;
    for (unsigned i = 0; i < program->objects->len; i++) {
        gsize size;
        const char *bytes = g_bytes_get_data(program->objects->pdata[i], &size);
        if (!jit_check(LLVMOrcLLJITAddObjectFile(
                           loader->jit, library,
                           LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, "")),
                       error))
            return false;
    }
    unsigned count = 0;
    for (; program->starts[count] && count + 1 < HOST_MOST_UNITS; count++)
        if (!jit_check(
                LLVMOrcLLJITLookup(loader->jit, &arena->starts[count], program->starts[count]),
                error))
            return false;
    arena->starts[count] = arena->unwinds[loader->unwinds] = 0;
    arena->is_sealed = program->is_sealed;
    g_strlcpy(arena->name, program->name, HOST_TEXT);
    g_strlcpy(arena->setting, program->setting, HOST_TEXT);
    return jit_check(LLVMOrcLLJITLookup(loader->jit, &arena->main, "main"), error);
}

bool loader_run(Loader *loader, const Program *program, Outcome *outcome, GError **error) {
    if (!link_program(loader, program, error))
        return false;
    GString *output = g_string_new(NULL);
    struct pollfd ready[] = {{loader->output, POLLIN}, {loader->socket, POLLIN}};
    /* All that the run wrote is in the pipe by the time that the host answers. */
    for (bool is_running = send_order(loader, HOST_RUN, ""); is_running;) {
        if (poll(ready, G_N_ELEMENTS(ready), -1) > 0)
            is_running = ready[0].revents ? process_drain(loader->output, output, 0) : false;
    }
    uint64_t status = 0;
    bool answered = receive_answer(loader, &status);
    *outcome = (Outcome){(int)status, .size = output->len};
    outcome->output = g_string_free(output, false);
    return answered || fail(error, ERROR_FAILED, "the host has ended");
}
