/* The host of candidate programs. hone compiles this file and adds it to the user's own link, so
 * the host has the program's libraries, arguments and input. Its constructor never returns: it
 * forks once for each candidate, which a worker has linked into the arena. It never ships. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "host.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS = 128, CANNOT_RUN = 126 };

typedef struct {
    const char *name;
    void *address;
} Import;

/* Ends with a row without a name. hone writes it, so that the link pulls in what the program may
 * need from static libraries. */
extern const Import hone_imports[];

static void *find(const char *name) {
    for (const Import *import = hone_imports; import->name; import++)
        if (strcmp(import->name, name) == 0)
            return import->address;
    return dlsym(RTLD_DEFAULT, name);
}

static void become_candidate(int argc, char **argv, void (*register_unwinding)(void *)) {
    uint64_t size = 0;
    if (pread(HOST_ARENA, &size, sizeof size, 0) != sizeof size)
        _exit(CANNOT_RUN);
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): the arena holds code and data. */
    HostRun *run = mmap((void *)ARENA_ADDRESS, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_FIXED_NOREPLACE, HOST_ARENA, 0);
    if (run == MAP_FAILED)
        _exit(CANNOT_RUN);
    close(HOST_SOCKET);
    close(HOST_ARENA);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (run->is_sealed)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0});
    putenv(run->setting);
    argv[0] = run->name;
    for (const uint64_t *table = run->unwinds; register_unwinding && *table; table++)
        register_unwinding((void *)*table);
    for (const uint64_t *start = run->starts; *start; start++)
        ((void (*)(void))*start)();
    exit(((int (*)(int, char **, char **))run->main)(argc, argv, environ));
}

/* It runs after the shared libraries' constructors and before the program's own. */
__attribute__((constructor(101))) static void serve(int argc, char **argv) {
    void (*register_unwinding)(void *) = (void (*)(void *))find("__register_frame");
    off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    static HostRequest request;
    while (recv(HOST_SOCKET, &request, sizeof request, 0) > 0) {
        uint64_t answer = CANNOT_RUN;
        if (request.order == HOST_FIND) {
            answer = (uintptr_t)find(request.text);
        } else {
            lseek(STDIN_FILENO, input, SEEK_SET);
            pid_t child = fork();
            if (child == 0)
                become_candidate(argc, argv, register_unwinding);
            int status;
            if (child > 0 && waitpid(child, &status, 0) == child)
                answer = (uint64_t)(WIFEXITED(status) ? WEXITSTATUS(status)
                                                      : SIGNAL_STATUS + WTERMSIG(status));
        }
        send(HOST_SOCKET, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    _exit(0);
}
