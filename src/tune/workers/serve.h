/* The worker process: it runs passes and generates code, so it is the one that may crash. */
#pragma once

/* Answers requests (protocol.h) until its parent hangs up. */
void serve(void);
