#ifndef STARTUP_H
#define STARTUP_H

/* Fills the stack below the caller's frame with a pattern. */
void paint_stack(void);

/* How many bytes of it have been used since. Call both from the same function. */
unsigned stack_used(void);

#endif
