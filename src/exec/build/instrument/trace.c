// What an instrumented C or C++ program calls. It prints the trace that trace.rs reads.
//
// -fsanitize-coverage calls it for each block and comparison. GCC's -ftrapv calls it for each signed
// addition, subtraction and multiplication; the versions here note the result and wrap around.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 8192, MAX_SITES = 3000, MAX_WORK = 30000000 };

typedef struct {
    uint32_t id;
    char kind;
    // Runs of a block; a comparison's less, equal and greater; an operation's width in bits.
    uint32_t counts[3];
    // A comparison's smallest gap other than 0; an operation's largest result.
    uint64_t extreme;
    int64_t closest[2], last[2];
} Site;

// Sites are packed in the order of their first use, so that a short run touches few pages.
static uint16_t slots[SLOTS];
static Site sites[MAX_SITES + 1];
static uint32_t used, work;
static int is_printed;

__attribute__((destructor)) static void print_trace(void) {
    if (is_printed++) return;
    printf("\ndisprove-trace %u %d\n", work, work >= MAX_WORK);
    for (Site *it = sites + 1; it <= sites + used; it++) {
        if (it->kind == 'b') printf("b %u %u\n", it->id, it->counts[0]);
        if (it->kind == 'a') printf("a %u %u %llu\n", it->id, it->counts[0], (unsigned long long)it->extreme);
        if (it->kind == 'c')
            printf("c %u %u %u %u %lld %lld %lld %lld\n", it->id, it->counts[0], it->counts[1], it->counts[2],
                   (long long)it->closest[0], (long long)it->closest[1], (long long)it->last[0], (long long)it->last[1]);
    }
    fflush(stdout);
}

// An address is taken relative to this file's code, so that it is the same wherever the program is loaded.
#define CALLER ((uint32_t)((uintptr_t)print_trace - (uintptr_t)__builtin_return_address(0)))

static inline Site *site(uint32_t id, char kind) {
    for (uint32_t at = id * 2654435761u >> 19;; at = (at + 1) % SLOTS) {
        Site *found = &sites[slots[at]];
        if (slots[at] && found->id == id) return found;
        if (slots[at]) continue;
        // The first site takes what does not fit, and is not printed.
        if (used >= MAX_SITES) return sites;
        found = &sites[slots[at] = ++used];
        found->id = id;
        found->kind = kind;
        return found;
    }
}

void __sanitizer_cov_trace_pc(void) {
    site(CALLER, 'b')->counts[0]++;
    if (++work < MAX_WORK) return;
    print_trace();
    _Exit(0);
}

static inline void compare(uint32_t id, int order, int64_t left, int64_t right) {
    Site *it = site(id, 'c');
    uint64_t gap = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    it->counts[order]++;
    it->last[0] = left, it->last[1] = right;
    if (gap && (!it->extreme || gap < it->extreme)) it->extreme = gap, it->closest[0] = left, it->closest[1] = right;
}

static inline int64_t whole(double value) { return value > -9e18 && value < 9e18 ? (int64_t)value : 0; }

#define ORDER(left, right) (1 + ((left) > (right)) - ((left) < (right)))
#define INTEGERS(name, type) \
    void __sanitizer_cov_trace_##name(u##type left, u##type right) { \
        compare(CALLER, ORDER((type)left, (type)right), (type)left, (type)right); \
    }
#define REALS(name, type) \
    void __sanitizer_cov_trace_##name(type left, type right) { compare(CALLER, ORDER(left, right), whole(left), whole(right)); }

INTEGERS(cmp1, int8_t) INTEGERS(const_cmp1, int8_t)
INTEGERS(cmp2, int16_t) INTEGERS(const_cmp2, int16_t)
INTEGERS(cmp4, int32_t) INTEGERS(const_cmp4, int32_t)
INTEGERS(cmp8, int64_t) INTEGERS(const_cmp8, int64_t)
REALS(cmpf, float) REALS(cmpd, double)

// The labels of a switch are literals, which the search reads from the source.
void __sanitizer_cov_trace_switch(uint64_t value, void *labels) {}

static inline void note(uint32_t id, uint32_t bits, int overflows, int64_t result) {
    Site *it = site(id, 'a');
    uint64_t size = overflows ? UINT64_MAX : result < 0 ? -(uint64_t)result : (uint64_t)result;
    it->counts[0] = bits;
    if (size > it->extreme) it->extreme = size;
}

#define OPERATION(name, type, operation) \
    type name(type left, type right) { \
        int64_t result; \
        int overflows = __builtin_##operation##_overflow((int64_t)left, (int64_t)right, &result); \
        note(CALLER, 8 * sizeof(type), overflows, result); \
        return (type)result; \
    }

OPERATION(__addvsi3, int32_t, add) OPERATION(__addvdi3, int64_t, add)
OPERATION(__subvsi3, int32_t, sub) OPERATION(__subvdi3, int64_t, sub)
OPERATION(__mulvsi3, int32_t, mul) OPERATION(__mulvdi3, int64_t, mul)
