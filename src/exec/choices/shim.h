// Records and replays the random choices of a C or C++ generator. tape.rs has the file formats, and
// native.rs rewrites the generator to call this.
#ifndef DISPROVE_CHOICES
#define DISPROVE_CHOICES
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long long disprove_int;
typedef unsigned long long disprove_word;

enum { DISPROVE_INTEGER, DISPROVE_BITS, DISPROVE_RANK, DISPROVE_CONSTANT };
enum { DISPROVE_SITES = 1 << 14, DISPROVE_FRAMES = 8, DISPROVE_OVERRUN = 86 };
#define DISPROVE_MAX 0x7fffffffffffffffLL
#define DISPROVE_FRACTIONS (1LL << 53)
#define DISPROVE_RANKS (1LL << 30)

struct disprove_queue {
    disprove_int site, floor, *next, *end, constant;
    int has_constant;
};

static struct {
    int is_open;
    FILE *record;
    disprove_word seed;
    disprove_int draws, max_draws;
    // Above zero while a library function that is recorded as one choice makes draws of its own.
    int nesting;
    struct disprove_queue queues[DISPROVE_SITES];
} disprove_state;

static inline struct disprove_queue *disprove_queue_of(disprove_int site) {
    disprove_word slot = (disprove_word)site >> 2;
    for (int tries = 0; tries < DISPROVE_SITES; tries++, slot++) {
        struct disprove_queue *queue = &disprove_state.queues[slot % DISPROVE_SITES];
        if (!queue->site) queue->site = site, queue->floor = DISPROVE_MAX;
        if (queue->site == site) return queue;
    }
    exit(DISPROVE_OVERRUN);
}

// The files are opened at the first draw, which in a warm start comes after the fork.
static inline void disprove_open(void) {
    static char path[8192];
    if (disprove_state.is_open) return;
    disprove_state.is_open = 1;
    FILE *file = fgets(path, sizeof path - 16, stdin) ? fopen(path, "rb") : NULL;
    if (!file || fseek(file, 0, SEEK_END)) exit(DISPROVE_OVERRUN);
    size_t count = (size_t)ftell(file) / sizeof(disprove_int);
    disprove_int *tape = (disprove_int *)malloc(count * sizeof *tape);
    rewind(file);
    if (!tape || fread(tape, sizeof *tape, count, file) != count) exit(DISPROVE_OVERRUN);
    fclose(file);
    disprove_state.seed = (disprove_word)tape[0];
    disprove_state.max_draws = tape[1];
    for (disprove_int *at = tape + 2; at < tape + count; at += 3 + at[2]) {
        struct disprove_queue *queue = disprove_queue_of(at[0]);
        queue->floor = at[1], queue->next = at + 3, queue->end = at + 3 + at[2];
    }
    if (tape[1] && !(disprove_state.record = fopen(strcat(path, ".record"), "wb"))) exit(DISPROVE_OVERRUN);
}

// The finaliser of SplitMix64.
static inline disprove_word disprove_mix(disprove_word word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
    return word ^ word >> 31;
}

// Hashes the chain of calls, so that each use of a helper such as `rnd(a, b)` is a site of its own.
// Addresses are taken relative to this function, since the program may be loaded anywhere.
__attribute__((noinline, unused)) static disprove_word disprove_caller(void) {
    disprove_word base = (disprove_word)(size_t)&disprove_caller, hash = 0, seen[DISPROVE_FRAMES];
    void **frame = (void **)__builtin_frame_address(0);
#if defined(_WIN32) || !(defined(__x86_64__) || defined(__aarch64__))
    // Frames are not chained here. The rewriter's number for the call still tells sites apart.
    frame = NULL;
#endif
    for (int depth = 0; frame && depth < DISPROVE_FRAMES; depth++) {
        void **outer = (void **)frame[0];
        seen[depth] = (disprove_word)(size_t)frame[1] - base;
        int is_known = 0;
        for (int inner = 0; inner < depth; inner++) is_known |= seen[inner] == seen[depth];
        // Beyond this distance lies a shared library, such as the one that called `main`.
        if (seen[depth] + (1 << 26) > 1 << 27) break;
        if (!is_known) hash = disprove_mix(hash + seen[depth]);
        // The C library keeps no frame pointer, so what `main` saved may be any number.
        if (outer <= frame || outer - frame > 1 << 24 || (size_t)outer % sizeof outer) break;
        frame = outer;
    }
    return hash;
}

static inline disprove_int disprove_site(disprove_word hash, int kind) {
    return (disprove_int)((disprove_mix(hash) >> 4 | 1) << 2 | (disprove_word)kind);
}

// Gives the tape's next value for `site`, or else `value`, which the real source of randomness drew.
static inline disprove_int disprove_take(disprove_int site, disprove_int low, disprove_int high, disprove_int value) {
    disprove_open();
    struct disprove_queue *queue = disprove_queue_of(site);
    if (queue->next != queue->end) {
        disprove_int least = queue->floor < low ? queue->floor : low;
        value = *queue->next++;
        value = value < least ? least : value > high ? high : value;
    } else if (disprove_state.seed) {
        disprove_word word = disprove_mix(disprove_state.seed += 0x9e3779b97f4a7c15ULL);
        disprove_word count = (disprove_word)high - (disprove_word)low + 1;
        value = (disprove_int)((disprove_word)low + (count ? word % count : word));
    }
    if (!disprove_state.record) return value;
    if (disprove_state.draws++ == disprove_state.max_draws) exit(DISPROVE_OVERRUN);
    disprove_int draw[4] = {site, low, high, value};
    fwrite(draw, sizeof draw, 1, disprove_state.record);
    return value;
}

static inline disprove_int disprove_choose(int call, int kind, disprove_int low, disprove_int high, disprove_int value) {
    // An unsigned range that reaches past 2^63 arrives here reversed, and is left alone.
    if (disprove_state.nesting || value < low || value > high) return value;
    return disprove_take(disprove_site(disprove_caller() + (disprove_word)call, kind), low, high, value);
}

// `bits % modulus`, where the generator goes on to add `low`. The source gives at most `most`.
static inline disprove_int disprove_remainder(int call, disprove_int low, disprove_word bits, disprove_int modulus, disprove_word most) {
    disprove_word count = modulus < 0 ? 0 - (disprove_word)modulus : (disprove_word)modulus;
    disprove_int last = (disprove_int)(count - 1 < most ? count - 1 : most);
    if (low > DISPROVE_MAX - last) low = 0;
    return disprove_choose(call, DISPROVE_INTEGER, low, low + last, low + (disprove_int)(bits % count)) - low;
}

static inline disprove_word disprove_bits(int call, disprove_word bits, disprove_word least, disprove_word most) {
    int is_wide = most > (disprove_word)DISPROVE_MAX;
    disprove_int low = is_wide ? -DISPROVE_MAX - 1 : (disprove_int)least, high = is_wide ? DISPROVE_MAX : (disprove_int)most;
    return (disprove_word)disprove_choose(call, DISPROVE_BITS, low, high, (disprove_int)bits);
}

// A number from `low` up to but not including `high`.
static inline double disprove_real(int call, double low, double high, double value) {
    if (!(low < high)) return value;
    disprove_int drawn = (disprove_int)((value - low) / (high - low) * (double)DISPROVE_FRACTIONS);
    disprove_int chosen = disprove_choose(call, DISPROVE_BITS, 0, DISPROVE_FRACTIONS - 1, drawn);
    double scaled = low + (high - low) * ((double)chosen / (double)DISPROVE_FRACTIONS);
    return chosen == drawn || scaled >= high ? value : scaled;
}

// A number written in the source. It is chosen once, however often it is used.
static inline disprove_int disprove_constant(int name, disprove_int value) {
    disprove_open();
    struct disprove_queue *queue = disprove_queue_of(disprove_site((disprove_word)name, DISPROVE_CONSTANT));
    if (!queue->has_constant++) queue->constant = disprove_take(queue->site, value, value, value);
    queue->has_constant = 1;
    return queue->constant;
}

#define DISPROVE_LITERAL(name, value) ((__typeof__((value) + 0))disprove_constant(name, (disprove_int)(value)))
#define DISPROVE_RAW(call, least, most, draw) ((__typeof__(draw))disprove_bits(call, draw, least, most))
#define DISPROVE_MOD(call, low, most, draw, modulus) \
    ((__typeof__((draw) % (modulus)))disprove_remainder(call, DISPROVE_LOW(low), draw, (disprove_int)(modulus), most))

#ifndef __cplusplus
#define DISPROVE_LOW(low) (__builtin_classify_type(low) == 1 ? (disprove_int)(low) : 0)
#else
#include <algorithm>
#include <iterator>
#include <random>
#include <type_traits>
#include <vector>

// What is added to a remainder may be a pointer or an iterator, which says nothing about its range.
template <class T> typename std::enable_if<std::is_integral<T>::value, disprove_int>::type disprove_low(const T &low) { return (disprove_int)low; }
template <class T> typename std::enable_if<!std::is_integral<T>::value, disprove_int>::type disprove_low(const T &) { return 0; }
#define DISPROVE_LOW(low) disprove_low(low)

// Evaluates `draw` without recording the draws inside it.
#define DISPROVE_QUIETLY(type, draw) (disprove_state.nesting++, disprove_resume<type>(draw))
template <class T> T disprove_resume(T value) {
    disprove_state.nesting--;
    return value;
}

// A permutation is recorded as a rank for each item. Any ranks give a permutation, and deleting one
// keeps the other items in their order.
template <class Items, class Shuffle> void disprove_shuffle(int call, Items first, Items last, Shuffle shuffle) {
    std::vector<int> order((size_t)(last - first));
    std::vector<disprove_int> ranks(order.size());
    for (size_t item = 0; item < order.size(); item++) order[item] = (int)item;
    disprove_state.nesting++;
    shuffle(order.begin(), order.end());
    disprove_state.nesting--;
    for (size_t place = 0; place < order.size(); place++) ranks[order[place]] = (disprove_int)place;
    for (size_t item = 0; item < order.size(); item++) {
        ranks[item] = disprove_choose(call, DISPROVE_RANK, 0, DISPROVE_RANKS, ranks[item]);
        order[item] = (int)item;
    }
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
    std::vector<typename std::iterator_traits<Items>::value_type> items(std::make_move_iterator(first), std::make_move_iterator(last));
    for (int item : order) *first++ = std::move(items[item]);
}
typedef std::vector<int>::iterator disprove_place;
// In two steps, so that a macro such as `all(v)` has become two arguments.
#define DISPROVE_SHUFFLE(...) DISPROVE_SHUFFLE_RANGE(__VA_ARGS__)
#define DISPROVE_SHUFFLE_RANGE(call, shuffle, first, last, ...) \
    disprove_shuffle(call, first, last, [&](disprove_place disprove_first, disprove_place disprove_last) { \
        shuffle(disprove_first, disprove_last, ##__VA_ARGS__); \
    })

// The rewriter only changes the last part of a name, which may follow `std::`.
namespace std {
template <class T = int> struct disprove_uniform_int_distribution : uniform_int_distribution<T> {
    typedef uniform_int_distribution<T> real;
    using real::real;
    using real::operator();
    template <class Engine> T operator()(Engine &engine) {
        return (T)disprove_choose(0, DISPROVE_INTEGER, (disprove_int)this->a(), (disprove_int)this->b(), (disprove_int)real::operator()(engine));
    }
};

template <class T = double> struct disprove_uniform_real_distribution : uniform_real_distribution<T> {
    typedef uniform_real_distribution<T> real;
    using real::real;
    using real::operator();
    template <class Engine> T operator()(Engine &engine) {
        T value = real::operator()(engine);
        double chosen = disprove_real(0, (double)this->a(), (double)this->b(), (double)value);
        return chosen == (double)value || (T)chosen >= this->b() ? value : (T)chosen;
    }
};

#if __cpp_deduction_guides
template <class T> disprove_uniform_int_distribution(T, T) -> disprove_uniform_int_distribution<T>;
template <class T> disprove_uniform_real_distribution(T, T) -> disprove_uniform_real_distribution<T>;
#endif

struct disprove_bernoulli_distribution : bernoulli_distribution {
    using bernoulli_distribution::bernoulli_distribution;
    template <class Engine> bool operator()(Engine &engine) {
        bool value = bernoulli_distribution::operator()(engine);
        if (p() <= 0 || p() >= 1) return value;
        // A fraction, so that a fresh draw has the right odds.
        return disprove_real(0, 0, 1, value ? 1 - p() / 2 : 0) >= 1 - p();
    }
};
}  // namespace std
#endif
#endif
