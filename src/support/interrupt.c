/* A signal only sets a flag; whoever waits or loops looks at it. */
#include "support/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int pending;

static void remember(int number) {
    pending = number;
}

/* Unlike SIG_IGN, a handler is not inherited by the programs that we start. */
static void ignore(int) {}

static void handle(int number, void (*handler)(int)) {
    struct sigaction inherited;
    sigaction(number, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static void handle_all(void (*ending)(int), void (*broken_pipe)(int)) {
    handle(SIGINT, ending);
    handle(SIGTERM, ending);
    handle(SIGHUP, ending);
    handle(SIGPIPE, broken_pipe);
}

void interrupt_install(void) {
    handle_all(remember, ignore);
    /* While it is ignored, a child leaves no status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

void interrupt_uninstall(void) {
    handle_all(SIG_DFL, SIG_DFL);
    interrupt_reraise();
}

int interrupt_pending(void) {
    return pending;
}

void interrupt_clear(void) {
    pending = 0;
}

void interrupt_reraise(void) {
    if (!pending)
        return;
    sigaction(pending, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)raise(pending);
}
