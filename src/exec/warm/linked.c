// The fork server that is linked into C, C++ and Rust programs.
//
// It stops the program before the program's own initialisers, and each case goes on from there in a
// new child.
#include "serve.h"

#include <pthread.h>

extern char **__environ;
extern int __cxa_atexit(void (*)(void *), void *, void *);
extern int __real_main(int, char **, char **);
// The constructor and destructor of std::ios_base::Init, if the program uses C++ streams.
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));
extern void _ZNSt8ios_base4InitD1Ev(void *) __attribute__((weak));

enum { GUARD_SIZE = 1 << 24 };

// This file's globals lie between the program's and the static C library's.
static struct {
    char guard[GUARD_SIZE];
    struct request request;
    // Exit handlers may still use the arguments, so they cannot be on a stack.
    char *words[MAX_REQUEST + 64];
    char streams;
} own;

// Removes the variable as well, so that a case sees the environment of a cold run.
static int is_asked_to_serve(void) {
    for (char **entry = __environ; entry && *entry; entry++) {
        const char *name = "DISPROVE_SERVE=", *found = *entry;
        while (*name && *name == *found) name++, found++;
        if (*name) continue;
        for (char *volatile *rest = entry; *rest; rest++) rest[0] = rest[1];
        return 1;
    }
    return 0;
}

// Where the C library keeps this thread's id. Each child needs its own id there.
static int *thread_id_field(void) {
    int id = call(SYS_gettid, 0, 0, 0, 0, 0), *fields = (int *)pthread_self();
    for (int i = 0; i < 256; i++)
        if (fields[i] == id) return &fields[i];
    quit();
    return 0;
}

#ifdef RUST
// Rust's runtime first asks where the main stack is, which the C library answers by reading
// /proc/self/maps. That is much of a small program's time, so the server asks once for all cases.
extern int __real_pthread_getattr_np(pthread_t, pthread_attr_t *);
static pthread_attr_t main_stack;
static int knows_main_stack;

int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    if (!knows_main_stack) return __real_pthread_getattr_np(thread, attributes);
    knows_main_stack = 0;
    *attributes = main_stack;
    return 0;
}
#endif

static void start(void) {
#ifndef RUST
    // Unmapped pages make an array that overflows crash, as it does when linked dynamically. Otherwise
    // it would write over the C library's locks, and the program would seem to hang.
    long guard = ((long)own.guard + MAX_PAGE - 1) & -(long)MAX_PAGE;
    call(SYS_mprotect, guard, GUARD_SIZE - MAX_PAGE, PROT_NONE, 0, 0);
#endif
    if (!is_asked_to_serve()) return;
#ifdef RUST
    knows_main_stack = !__real_pthread_getattr_np(pthread_self(), &main_stack);
#else
    if (_ZNSt8ios_base4InitC1Ev && _ZNSt8ios_base4InitD1Ev) {
        // Setting up the streams is much of a small program's time. The destructor flushes them.
        _ZNSt8ios_base4InitC1Ev(&own.streams);
        __cxa_atexit(_ZNSt8ios_base4InitD1Ev, &own.streams, 0);
    }
#endif
    serve(&own.request, fork_with, thread_id_field());
}

// Programs may use priorities from 101 on.
__attribute__((used, section(".init_array.00100"))) static void (*initialiser)(void) = start;

int __wrap_main(int count, char **words, char **environment) {
    if (own.request.size <= 1) return __real_main(count, words, environment);
    int total = 0;
    for (; total < count && total < 63; total++) ((char *volatile *)own.words)[total] = words[total];
    total += split(&own.request, own.words + total);
    return __real_main(total, own.words, environment);
}
