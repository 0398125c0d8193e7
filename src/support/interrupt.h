/* Turns SIGINT, SIGTERM and SIGHUP into a flag, so that long work can stop at a safe point. */
#pragma once

void interrupt_install(void);

/* Puts the signals as an `exec` would, and dies of one that is pending. */
void interrupt_uninstall(void);

/* The signal that asked us to stop, or 0. */
int interrupt_pending(void);

/* Forgets the pending signal, so that work may go on until the next one. */
void interrupt_clear(void);

/* If a signal is pending, dies of it, as the parent process expects. */
void interrupt_reraise(void);
