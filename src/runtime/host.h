/* What a worker's loader (probe/loader.c) and the host (host.c) agree on. The worker links code
 * into an arena that both map at one address, and sends requests over a socket. */
#pragma once

#include <stdint.h>

enum { HOST_SOCKET = 3, HOST_ARENA = 4, HOST_TEXT = 4096 };

#define ARENA_ADDRESS 0x300000000000ULL
#define ARENA_SIZE (1ULL << 31)

typedef enum {
    HOST_FIND, /* Answers with the address of the symbol `text`, or 0. */
    HOST_RUN,  /* Answers with the status of a run of the arena. */
} HostOrder;

/* Each answer is one uint64_t. For a run, the arena begins with the HostRun. */
typedef struct {
    uint64_t order;
    char text[HOST_TEXT];
} HostRequest;

enum { HOST_MOST_UNITS = 1024 };

typedef struct {
    uint64_t size; /* Of the arena's part in use. */
    uint64_t main;
    uint64_t is_sealed;                /* The run may write to no file. */
    uint64_t starts[HOST_MOST_UNITS];  /* Functions to call first, up to a 0. */
    uint64_t unwinds[HOST_MOST_UNITS]; /* Unwind tables, likewise. */
    char name[HOST_TEXT];              /* The program's, for argv[0]. */
    char setting[HOST_TEXT];           /* NAME=VALUE for its environment. */
} HostRun;
