// The fork server that is linked into C and C++ programs. os/unix/server.rs has the protocol.
//
// It stops the program before the program's own initialisers, and each case goes on from there in a
// new child. It makes its system calls itself, since programs define their own `read` and `link`.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { LINE = 198, MAX_REQUEST = 4096, NO_CHILDREN = -10, MOAT = 1 << 24 };

extern char **__environ;
extern int __cxa_atexit(void (*)(void *), void *, void *);
extern int __real_main(int, char **, char **);
// The constructor and destructor of std::ios_base::Init, if the program uses C++ streams.
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));
extern void _ZNSt8ios_base4InitD1Ev(void *) __attribute__((weak));

#if defined(__x86_64__)
enum { MAX_PAGE = 1 << 12 };
#else
enum { MAX_PAGE = 1 << 16 };
#endif

// This file's globals lie between the program's and the static C library's.
static struct {
    char moat[MOAT];
    char text[MAX_REQUEST];
    long size;
    // Exit handlers may still use the arguments, so they cannot be on a stack.
    char *words[MAX_REQUEST + 64];
    char streams;
} request;

static long call(long number, long a, long b, long c, long d, long e) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    return x0;
#endif
}

static void quit(void) { call(SYS_exit_group, 1, 0, 0, 0, 0); }

// Takes the variable out as well, so that a case sees the environment of a cold run.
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

// Where the C library keeps this thread's id, which a child must have its own value in.
static int *thread_id_field(void) {
    int id = call(SYS_gettid, 0, 0, 0, 0, 0), *fields = (int *)pthread_self();
    for (int i = 0; i < 256; i++)
        if (fields[i] == id) return &fields[i];
    quit();
    return 0;
}

// A plain fork. The kernel ignores the third argument, and the supervisor's gate opens for it.
static long fork_with(long pass, int *thread_id) {
    long flags = SIGCHLD | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
#if defined(__x86_64__)
    return call(SYS_clone, flags, 0, pass, (long)thread_id, 0);
#else
    return call(SYS_clone, flags, 0, pass, 0, (long)thread_id);
#endif
}

// An array that overflows then crashes, as it does when linked dynamically. Otherwise it would write
// over the C library's locks, and the program would seem to hang.
static void dig_moat(void) {
    long start = ((long)request.moat + MAX_PAGE - 1) & -(long)MAX_PAGE;
    call(SYS_mprotect, start, MOAT - MAX_PAGE, PROT_NONE, 0, 0);
}

// Returns only in a child that has been given a case.
static void serve(void) {
    dig_moat();
    if (!is_asked_to_serve()) return;
    if (_ZNSt8ios_base4InitC1Ev && _ZNSt8ios_base4InitD1Ev) {
        // Setting up the streams is much of a small program's time. The destructor flushes them.
        _ZNSt8ios_base4InitC1Ev(&request.streams);
        __cxa_atexit(_ZNSt8ios_base4InitD1Ev, &request.streams, 0);
    }
    int *thread_id = thread_id_field();
    volatile long pass;
    long reply[4] = {0, 0, 0, 0};
    if (call(SYS_read, LINE, (long)&pass, sizeof pass, 0, 0) != sizeof pass) quit();
    for (;;) {
        if (call(SYS_write, LINE, (long)reply, sizeof reply, 0, 0) != sizeof reply) quit();
        // The child is made before its case is known, while the last answer is being judged.
        long child = fork_with(pass, thread_id);
        if (child == 0) break;
        int status;
        struct rusage used;
        if (child < 0 || call(SYS_wait4, child, (long)&status, 0, (long)&used, 0) != child) quit();
        reply[0] = status;
        reply[1] = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        reply[2] = used.ru_maxrss;
        reply[3] = call(SYS_wait4, -1, 0, WNOHANG | __WALL, 0, 0) != NO_CHILDREN;
    }
    pass = 0;
    call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    request.size = call(SYS_read, LINE, (long)request.text, sizeof request.text, 0, 0);
    if (request.size <= 0) quit();
    call(SYS_close, LINE, 0, 0, 0, 0);
}

// Programs may use priorities from 101 on.
__attribute__((used, section(".init_array.00100"))) static void (*start)(void) = serve;

int __wrap_main(int count, char **words, char **environment) {
    if (request.size <= 1) return __real_main(count, words, environment);
    char **all = request.words;
    int total = 0;
    for (; total < count && total < 63; total++) ((char *volatile *)all)[total] = words[total];
    for (long at = 1; at < request.size; at++)
        if (!request.text[at - 1]) all[total++] = &request.text[at];
    return __real_main(total, all, environment);
}
