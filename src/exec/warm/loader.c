// The fork server for Go: `loader PROGRAM`.
//
// Go's runtime starts threads at once, so it cannot be forked after it has begun. This loads the
// static executable as the kernel would, and each case's child jumps to its entry point.
#include "serve.h"

#include <elf.h>
#include <fcntl.h>

enum { MAX_HEADERS = 32, MAX_WORDS = 2 * MAX_REQUEST };

static struct request request;

static void read_at(long file, void *to, long size, long offset) {
    if (call(SYS_pread64, file, (long)to, size, offset, 0) != size) quit();
}

// Copies the program into anonymous memory, whose page tables a fork copies. Each child would have
// to fault a file's pages in again. Gives the entry point.
static long load(const char *path) {
    Elf64_Ehdr elf;
    Elf64_Phdr parts[MAX_HEADERS];
    long file = call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY, 0, 0);
    read_at(file, &elf, sizeof elf, 0);
    if (elf.e_type != ET_EXEC || elf.e_phnum > MAX_HEADERS) quit();
    read_at(file, parts, elf.e_phnum * sizeof *parts, elf.e_phoff);
    for (Elf64_Phdr *part = parts; part < parts + elf.e_phnum; part++) {
        if (part->p_type == PT_INTERP) quit();
        if (part->p_type != PT_LOAD) continue;
        long start = part->p_vaddr & -(long)MAX_PAGE, size = part->p_vaddr + part->p_memsz - start;
        long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
        if (call(SYS_mmap, start, size, PROT_READ | PROT_WRITE, flags, -1) != start) quit();
        read_at(file, (void *)part->p_vaddr, part->p_filesz, part->p_offset);
        long access = PROT_READ | (part->p_flags & PF_W ? PROT_WRITE : 0) | (part->p_flags & PF_X ? PROT_EXEC : 0);
        call(SYS_mprotect, start, size, access, 0, 0);
    }
    call(SYS_close, file, 0, 0, 0, 0);
    return elf.e_entry;
}

// `initial` is the stack that the kernel made: the argument count, the arguments, the environment
// and the auxiliary vector. The program gets a copy with the case's arguments.
__attribute__((used)) static void begin(long *initial) {
    long entry = load((char *)initial[2]);
    serve(&request, fork_with, 0);

    long stack[MAX_WORDS] __attribute__((aligned(16)));
    volatile long *to = stack + 1;
    long *from = initial + 2;
    while (*from) *to++ = *from++;
    to += split(&request, (char **)to);
    stack[0] = to - stack - 1;
    *to++ = *from++;
    while (*from && to < stack + MAX_WORDS - 256) *to++ = *from++;
    if (*from) quit();
    *to++ = *from++;
    do {
        // The runtime seeds its maps and its random numbers from these bytes.
        if (from[0] == AT_RANDOM) call(SYS_getrandom, from[1], 16, 0, 0, 0);
        *to++ = from[0];
        *to++ = from[1];
    } while (from += 2, from[-2] != AT_NULL);
#if defined(__x86_64__)
    __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "r"(stack), "r"(entry) : "memory");
#else
    __asm__ volatile("mov sp, %0; br %1" : : "r"(stack), "r"(entry) : "memory");
#endif
}

#if defined(__x86_64__)
__asm__(".text; .globl _start; _start: mov %rsp, %rdi; call begin");
#else
__asm__(".text; .globl _start; _start: mov x0, sp; bl begin");
#endif
