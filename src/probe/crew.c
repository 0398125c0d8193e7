/* Threads prefer the outermost open loop, so each tends to stay with one subject and keep its
 * worker's caches warm. */
#include "probe/crew.h"

typedef struct {
    Task task;
    void *data;
    unsigned count;
    unsigned started;
    unsigned finished;
    int depth;
} Loop;

typedef struct {
    Crew *crew;
    GThread *thread;
    Worker worker;
    int depth; /* Of the loop whose task it is running; 0 outside any. */
} Member;

struct Crew {
    GMutex mutex;
    GCond changed;
    GPtrArray *loops; /* Those with tasks not yet started. */
    bool disbanded;
    unsigned size;
    Member *members;
};

static _Thread_local Member *self;

/* The shallowest open loop that is deeper than `depth`. */
static Loop *find_loop(const Crew *crew, int depth) {
    Loop *found = NULL;
    for (unsigned i = 0; i < crew->loops->len; i++) {
        Loop *loop = crew->loops->pdata[i];
        if (loop->depth > depth && (!found || loop->depth < found->depth))
            found = loop;
    }
    return found;
}

/* Runs the loop's next task, or waits for a change if there is no loop. Holds the mutex around it.
 */
static void work_or_wait(Crew *crew, Loop *loop) {
    if (!loop) {
        g_cond_wait(&crew->changed, &crew->mutex);
        return;
    }
    unsigned index = loop->started++;
    if (loop->started == loop->count)
        g_ptr_array_remove(crew->loops, loop);
    int depth = self->depth;
    self->depth = loop->depth;
    g_mutex_unlock(&crew->mutex);
    loop->task(index, loop->data);
    g_mutex_lock(&crew->mutex);
    self->depth = depth;
    if (++loop->finished == loop->count)
        g_cond_broadcast(&crew->changed);
}

static void *serve(void *member) {
    self = member;
    Crew *crew = self->crew;
    g_mutex_lock(&crew->mutex);
    while (!crew->disbanded)
        work_or_wait(crew, find_loop(crew, 0));
    g_mutex_unlock(&crew->mutex);
    worker_stop(&self->worker);
    return NULL;
}

Crew *crew_new(unsigned size, const Worker *prototype) {
    Crew *crew = g_new0(Crew, 1);
    g_mutex_init(&crew->mutex);
    g_cond_init(&crew->changed);
    crew->loops = g_ptr_array_new();
    crew->size = size;
    crew->members = g_new(Member, size);
    for (unsigned i = 0; i < size; i++)
        crew->members[i] = (Member){.crew = crew, .worker = *prototype};
    self = &crew->members[0];
    for (unsigned i = 1; i < size; i++)
        crew->members[i].thread = g_thread_new("crew", serve, &crew->members[i]);
    return crew;
}

void crew_free(Crew *crew) {
    g_mutex_lock(&crew->mutex);
    crew->disbanded = true;
    g_cond_broadcast(&crew->changed);
    g_mutex_unlock(&crew->mutex);
    for (unsigned i = 1; i < crew->size; i++)
        g_thread_join(crew->members[i].thread);
    worker_stop(&crew->members[0].worker);
    g_cond_clear(&crew->changed);
    g_mutex_clear(&crew->mutex);
    g_ptr_array_unref(crew->loops);
    g_free(crew->members);
    g_free(crew);
}

void crew_run(Crew *crew, unsigned count, Task task, void *data) {
    if (count == 0)
        return;
    Loop loop = {task, data, count, .depth = self->depth + 1};
    g_mutex_lock(&crew->mutex);
    g_ptr_array_add(crew->loops, &loop);
    if (count > 1)
        g_cond_broadcast(&crew->changed);
    while (loop.finished < count)
        work_or_wait(crew, loop.started < count ? &loop : find_loop(crew, loop.depth));
    g_mutex_unlock(&crew->mutex);
}

Worker *crew_worker(void) {
    return &self->worker;
}
