/* The thread's own counter stays off. Each child inherits one that starts when it runs a program.
 */
#include "support/events.h"

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>

Events events_open(Event event) {
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = event == EVENT_CYCLES ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .enable_on_exec = 1};
    return (Events)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

double events_read(Events events) {
    struct {
        uint64_t count, enabled, running;
    } reading = {};
    return read(events, &reading, sizeof reading) == sizeof reading &&
                   reading.running == reading.enabled
               ? (double)reading.count
               : 0;
}
