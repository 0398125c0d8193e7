/* The fewest of some items that still show a fault. */
#pragma once

typedef enum { SHOWING_YES, SHOWING_NO, SHOWING_UNKNOWN } Showing;

/* Whether the fault shows with only the items that are `kept`. SHOWING_UNKNOWN ends the search. */
typedef Showing (*FaultTest)(const bool *kept, void *data);

/* The fault must show with all `count` items. Fills `kept` with some that show it. Returns true if
 * none of those can be left out, and false if the test ended the search first. */
bool shrink(unsigned count, bool *kept, FaultTest test, void *data);
