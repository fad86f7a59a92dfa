// The fork loop that the native warm servers share. os/unix/server.rs has the protocol.
//
// It makes its system calls itself, since programs define their own `read` and `link`.
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { SOCKET = 198, MAX_REQUEST = 4096, NO_CHILDREN = -10 };

#if defined(__x86_64__)
enum { MAX_PAGE = 1 << 12 };
#else
enum { MAX_PAGE = 1 << 16 };
#endif

struct request {
    long size;
    char text[MAX_REQUEST];
};

static long call(long number, long a, long b, long c, long d, long e) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#endif
}

static void quit(void) { call(SYS_exit_group, 1, 0, 0, 0, 0); }

// A plain fork. The kernel ignores the third argument, and the fork gate lets that token through.
// `thread_id` is where the C library keeps the thread's id, or null.
static long fork_with(long token, int *thread_id) {
    long flags = SIGCHLD | (thread_id ? CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID : 0);
#if defined(__x86_64__)
    return call(SYS_clone, flags, 0, token, (long)thread_id, 0);
#else
    return call(SYS_clone, flags, 0, token, 0, (long)thread_id);
#endif
}

// Returns only in a child that has been given a case.
static void serve(struct request *request, long (*fork)(long, int *), int *thread_id) {
    volatile long token, reply[4] = {0, 0, 0, 0};
    if (call(SYS_read, SOCKET, (long)&token, sizeof token, 0, 0) != sizeof token) quit();
    for (;;) {
        if (call(SYS_write, SOCKET, (long)reply, sizeof reply, 0, 0) != sizeof reply) quit();
        // The child is made before its case is known, while the last answer is being judged.
        long child = fork(token, thread_id);
        if (child == 0) break;
        int status;
        struct rusage used;
        if (child < 0 || call(SYS_wait4, child, (long)&status, 0, (long)&used, 0) != child) quit();
        reply[0] = status;
        reply[1] = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        reply[2] = used.ru_maxrss;
        reply[3] = call(SYS_wait4, -1, 0, WNOHANG | __WALL, 0, 0) != NO_CHILDREN;
    }
    token = 0;
    call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    request->size = call(SYS_read, SOCKET, (long)request->text, sizeof request->text, 0, 0);
    if (request->size <= 0) quit();
    call(SYS_close, SOCKET, 0, 0, 0, 0);
}

// Stores a pointer to each of the request's arguments in `words`, and gives their number.
static int split(struct request *request, char **words) {
    int count = 0;
    for (long at = 1; at < request->size; at++)
        if (!request->text[at - 1]) words[count++] = &request->text[at];
    return count;
}
