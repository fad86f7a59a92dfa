/* Gives the validator below the judge's exit codes. It needs the GNU C library. */
#include <stdlib.h>
#ifndef __cplusplus
int on_exit(void (*)(int, void *), void *);
#endif

static void disprove_finish(int code, void *unused) {
    (void)unused;
    _Exit(code == 0 || code == 42 ? DISPROVE_VALID : DISPROVE_INVALID);
}

__attribute__((constructor(101))) static void disprove_start(void) { on_exit(disprove_finish, NULL); }
