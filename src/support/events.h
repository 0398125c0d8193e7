/* The processor's own counters, over the programs that this thread starts. */
#pragma once

#include <glib.h>
#include <unistd.h>

typedef enum { EVENT_CYCLES, EVENT_INSTRUCTIONS } Event;

typedef int Events;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Events, close, -1)

/* Counts outside the kernel, which needs no privilege. -1 where there is no such counter. */
Events events_open(Event event);

/* The total of the programs that have ended since it was opened; 0 if it did not count throughout.
 */
double events_read(Events events);
