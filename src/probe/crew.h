/* Threads that share loops of independent tasks, each with a worker process of its own. Tasks block
 * on their worker, so tuning reads as straight-line code. */
#pragma once

#include "probe/worker.h"

typedef struct Crew Crew;
typedef void (*Task)(unsigned index, void *data);

/* The calling thread is one of the `size`. Each gets a copy of `prototype`. */
Crew *crew_new(unsigned size, const Worker *prototype);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

/* Runs tasks 0 to count - 1, started in that order, and returns when all are done. A task may run
 * a loop of its own, which only otherwise idle threads help with. */
void crew_run(Crew *crew, unsigned count, Task task, void *data);

/* The calling thread's worker. */
Worker *crew_worker(void);
