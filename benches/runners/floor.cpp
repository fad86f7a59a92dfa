// Linked into a solution, runs it FORKS times from one loaded copy, on one input, and judges nothing.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

__attribute__((constructor(101))) static void repeat() {
    for (int left = std::atoi(std::getenv("FORKS")); left > 0; left--) {
        lseek(0, 0, SEEK_SET);
        if (fork() == 0) return;
        wait(nullptr);
    }
    _exit(0);
}
