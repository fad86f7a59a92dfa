#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

using Int = __int128;
using Words = std::vector<std::string>;

// ---- Arithmetic ----

// An overflow, a division by zero or an index out of range gives a number that is not defined.
// So does all that follows from it, and no requirement holds for it.
struct Num {
    Int value = 0;
    bool defined = true;
    Num() = default;
    Num(Int value, bool defined = true) : value(value), defined(defined) {}
};
const Num UNDEFINED(0, false);
const Int MAX_SIZE = 50000000, LOWEST = -(Int(1) << 63), HIGHEST = (Int(1) << 64) - 1;

Num both(Num a, Num b, Num result) { return a.defined && b.defined ? result : UNDEFINED; }
Num operator+(Num a, Num b) { Int r; return __builtin_add_overflow(a.value, b.value, &r) ? UNDEFINED : both(a, b, r); }
Num operator-(Num a, Num b) { Int r; return __builtin_sub_overflow(a.value, b.value, &r) ? UNDEFINED : both(a, b, r); }
Num operator*(Num a, Num b) { Int r; return __builtin_mul_overflow(a.value, b.value, &r) ? UNDEFINED : both(a, b, r); }
Num operator<(Num a, Num b) { return both(a, b, a.value < b.value); }
Num operator<=(Num a, Num b) { return both(a, b, a.value <= b.value); }
Num operator==(Num a, Num b) { return both(a, b, a.value == b.value); }
Num operator!=(Num a, Num b) { return both(a, b, a.value != b.value); }
Num operator&&(Num a, Num b) { return a.defined && a.value ? b : a; }
Num operator||(Num a, Num b) { return a.defined && !a.value ? b : a; }
Num smaller(Num a, Num b) { return both(a, b, std::min(a.value, b.value)); }
Num larger(Num a, Num b) { return both(a, b, std::max(a.value, b.value)); }
Num distance(Num a, Num b) { return a.value < b.value ? b - a : a - b; }
Num choose(Num condition, Num a, Num b) { return !condition.defined ? UNDEFINED : condition.value ? a : b; }

// Division rounds so that the remainder is never negative.
Num operator/(Num a, Num b) {
    if (b.value == 0) return UNDEFINED;
    if (b.value == -1) return a * b;
    Int quotient = a.value / b.value;
    if (a.value % b.value < 0) quotient += b.value > 0 ? -1 : 1;
    return both(a, b, quotient);
}
Num operator%(Num a, Num b) { return a - a / b * b; }

Num power(Num base, Num exponent) {
    if (!base.defined || !exponent.defined || exponent.value < 0 || exponent.value >> 32) return UNDEFINED;
    Num result(1);
    for (Int rest = exponent.value; rest; rest /= 2, base = base * base)
        if (rest % 2) result = result * base;
    return result;
}

Num common_divisor(Num a, Num b) {
    if (!a.defined || !b.defined) return UNDEFINED;
    return b.value ? common_divisor(b, a % b) : distance(a, Num(0));
}

// The Miller-Rabin test, which these twelve bases make exact for 64 bits.
Num is_prime(Num number) {
    if (!number.defined || number.value > HIGHEST) return UNDEFINED;
    if (number.value < 2) return Num(0);
    unsigned __int128 n = number.value;
    for (unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return Num(n == base);
        unsigned __int128 odd = n - 1, x = 1;
        while (odd % 2 == 0) odd /= 2;
        for (unsigned __int128 rest = odd, square = base; rest; rest /= 2, square = square * square % n)
            if (rest % 2) x = x * square % n;
        if (x == 1) continue;
        for (; x != n - 1 && 2 * odd < n - 1; odd *= 2) x = x * x % n;
        if (x != n - 1) return Num(0);
    }
    return Num(1);
}

enum Combine { ALL, ANY, SUM, MIN, MAX };

// `body` for each value from `low` to `high`, combined into one number.
template <class Body> Num over(Combine combine, Num low, Num high, Body body) {
    for (Num end : {low, high})
        if (!end.defined || end.value < LOWEST || end.value >= -LOWEST) return UNDEFINED;
    Num result = combine == ALL ? Num(1) : combine == ANY || combine == SUM ? Num(0) : UNDEFINED;
    for (Int at = low.value; at <= high.value; at++) {
        Num next = body(Num(at));
        if (combine == ALL || combine == ANY || at == low.value) result = next;
        else result = combine == SUM ? result + next : combine == MIN ? smaller(result, next) : larger(result, next);
        if (!result.defined || (combine == ALL && !result.value) || (combine == ANY && result.value)) break;
    }
    return result;
}

// A number written in decimal, with or without a minus sign.
Num number(const std::string &text) {
    bool negative = text[0] == '-';
    Num result(0);
    for (size_t at = negative; at < text.size(); at++)
        result = result * Num(10) + Num(negative ? '0' - text[at] : text[at] - '0');
    return result;
}

// ---- Values ----

// A list, a string, a grid or the edges of a graph. A word or a symbol is held as its index.
struct Items {
    std::vector<Int> all;
    Int rows = 0, cols = 0;
    // How often each item occurs. It is filled when first asked for.
    mutable std::map<Int, Int> counts;

    static bool below(Num index, Int size) { return index.defined && 0 <= index.value && index.value < size; }
    Num at(Num index) const { return below(index, all.size()) ? Num(all[index.value]) : UNDEFINED; }
    Num at(Num row, Num col) const { return below(row, rows) && below(col, cols) ? at(row * cols + col) : UNDEFINED; }
    Num len() const { return Int(all.size()); }
    // Computed once, since every query may have a bound such as `sum(a)`.
    mutable Int least = 0, greatest = 0, whole = 0;
    mutable bool is_folded = false;
    const Items &folded() const {
        if (is_folded || all.empty()) return *this;
        least = *std::min_element(all.begin(), all.end()), greatest = *std::max_element(all.begin(), all.end());
        for (Int item : all) whole += item;
        is_folded = true;
        return *this;
    }
    Num min() const { return all.empty() ? UNDEFINED : Num(folded().least); }
    Num max() const { return all.empty() ? UNDEFINED : Num(folded().greatest); }
    Num sum() const { return folded().whole; }
    Num count(const std::vector<Num> &values) const {
        if (counts.empty())
            for (Int item : all) counts[item]++;
        Num total(0);
        for (Num wanted : values) total = total + both(wanted, wanted, counts.count(wanted.value) ? counts[wanted.value] : 0);
        return total;
    }
    Num compare(const Items &other) const { return Int(all > other.all) - Int(all < other.all); }
};

Items text(const std::vector<Int> &symbols) {
    Items items;
    items.all = symbols;
    return items;
}

// Several values as one sequence. A row adds its length first, so that rows cannot run together.
struct Key {
    std::vector<Int> parts;
    bool defined = true;

    Key with(Num part) {
        parts.push_back(part.value), defined &= part.defined;
        return *this;
    }
    Key with(const Items &row) {
        parts.push_back(row.all.size()), parts.insert(parts.end(), row.all.begin(), row.all.end());
        return *this;
    }
};

// The keys of a repeat's finished rounds, for `unique`.
struct Seen {
    std::set<std::vector<Int>> keys;
    // Whether the current round has all the fields of a key.
    bool is_due = false;

    Num lacks(const Key &key) const { return Num(!keys.count(key.parts), key.defined); }
    void end_round(const Key &key) {
        if (is_due && key.defined) keys.insert(key.parts);
        is_due = false;
    }
};

struct Counter {
    Num initial;
    std::map<std::vector<Int>, Num> changed;

    Num at(const Key &key) const { return !key.defined ? UNDEFINED : changed.count(key.parts) ? changed.at(key.parts) : initial; }
    void set(const Key &key, Num value) {
        if (key.defined) changed[key.parts] = value;
    }
};

// Counted from zero.
struct Cell {
    Num row, col;
};

// ---- Reading ----

std::string input, group;
size_t position = 0, line = 1;

[[noreturn]] void reject(const std::string &name, const std::string &fault) {
    std::fprintf(stderr, "line %lu: %s %s\n", (unsigned long)line, name.c_str(), fault.c_str());
    std::exit(INVALID);
}

void require(Num condition, const char *text) {
    if (!condition.defined || !condition.value) reject("the input must have", text);
}

bool at(const std::string &text) { return input.compare(position, text.size(), text) == 0; }

void expect(const std::string &wanted) {
    if (!at(wanted)) reject("expected", wanted == " " ? "a space" : wanted == "\n" ? "a line feed" : "\"" + wanted + "\"");
    position += wanted.size();
    line += wanted == "\n";
}

void end_line() { expect("\n"); }

// Whether the current field touches the one before it, and the one after it, with no space between.
bool joins_previous = false, joins_next = false;
void join(bool previous, bool next) { joins_previous = previous, joins_next = next; }

bool at_line_start() { return position == 0 || input[position - 1] == '\n'; }

// The space before a value that is not the first of its line.
void separate() {
    if (!at_line_start() && !joins_previous) expect(" ");
}

// Where the bytes from `start` on that pass `test` end.
template <class Test> size_t end_of(size_t start, Test test) {
    while (start < input.size() && test((unsigned char)input[start])) start++;
    return start;
}

size_t token_end() { return end_of(position, [](int byte) { return byte > ' '; }); }

std::string take(const char *name, size_t end) {
    if (end <= position) reject(name, "is missing, or has extra whitespace before it");
    std::swap(position, end);
    return input.substr(end, position - end);
}

// What one value may be: a number with at most `digits` decimals, held multiplied by ten to that
// power, or else one of `words`. A `width` above zero is a fixed number of digits.
struct Domain {
    Num low, high;
    size_t digits, width;
    Words words;

    bool has(const std::string &word) const { return std::find(words.begin(), words.end(), word) != words.end(); }

    Int parse(const std::string &text, const char *name) const {
        if (!words.empty()) {
            if (!has(text)) reject(name, "has a value that is not allowed");
            return std::find(words.begin(), words.end(), text) - words.begin();
        }
        size_t sign = text[0] == '-', point = std::min(text.find('.'), text.size());
        std::string fraction = point < text.size() ? text.substr(point + 1) : "";
        std::string plain = text.substr(0, point) + fraction;
        bool is_padding_wrong = width ? text.size() != width : text[sign] == '0' && point > sign + 1;
        if (point == sign || point + 1 == text.size() || fraction.size() > digits || is_padding_wrong ||
            plain.find_first_not_of("0123456789", sign) != plain.npos)
            reject(name, "is not a number in its plain form");
        Num value = number(plain.append(digits - fraction.size(), '0'));
        if (sign && value.defined && value.value == 0) reject(name, "is a negative zero");
        Num inside = larger(low, LOWEST) <= value && value <= smaller(high, HIGHEST);
        if (!inside.defined || !inside.value) reject(name, "is " + text.substr(0, 40) + ", which is out of range");
        return value.value;
    }

    // Where the next value ends, if something else may follow it without a space.
    size_t prefix_end() const {
        auto is_digit = [](int byte) { return '0' <= byte && byte <= '9'; };
        size_t end = words.empty() ? end_of(position + at("-"), is_digit) : position;
        for (const std::string &word : words)
            if (at(word)) end = std::max(end, position + word.size());
        if (digits && end < input.size() && input[end] == '.') end = end_of(end + 1, is_digit);
        return width ? std::min(end, position + width) : end;
    }

    Int read(const char *name, bool is_joined) const { return parse(take(name, is_joined ? prefix_end() : token_end()), name); }
};

Domain integers(Num low, Num high, size_t width) { return {low, high, 0, width, {}}; }
Domain reals(Num low, Num high, size_t digits) { return {low, high, digits, 0, {}}; }
Domain words(Words all) { return {Num(0), Num(0), 0, 0, all}; }
Domain symbols(const std::string &alphabet) {
    Words all;
    for (char symbol : alphabet) all.emplace_back(1, symbol);
    return words(all);
}

struct Lengths {
    Int fewest, most;
};

Lengths lengths(const char *name, Num fewest, Num most) {
    Lengths allowed{std::max(fewest.value, Int(0)), std::min(most.value, MAX_SIZE)};
    if (!fewest.defined || !most.defined || allowed.fewest > allowed.most) reject(name, "has an impossible size");
    return allowed;
}

Int size(const char *name, Num count) { return lengths(name, count, count).most; }

// Counts one more round in `round`, unless the repeat is over.
bool next_round(const char *name, Lengths allowed, Num &round, bool is_over) {
    if (is_over ? round.value < allowed.fewest : round.value == allowed.most) reject(name, "has the wrong number of rounds");
    round.value += !is_over;
    return !is_over;
}

// Takes the sentinel if it comes next. Unless the repeat is inline, it must be the whole line.
bool take_sentinel(const std::string &words, bool is_inline) {
    std::string spaced = at_line_start() ? words : " " + words;
    if (!at(spaced + "\n") && !(is_inline && at(spaced + " "))) return false;
    position += spaced.size();
    return true;
}

// The index of the word that opens the next line of an `either`, or of its `else`. The word is left to be read again.
int branch(const Domain &openers, bool is_joined, bool has_else) {
    size_t start = position;
    separate();
    std::string word = input.substr(position, (is_joined ? openers.prefix_end() : token_end()) - position);
    int index = has_else && !openers.has(word) ? openers.words.size() : openers.parse(word, "the line's first word");
    position = start;
    return index;
}

Num read_value(const char *name, const Domain &domain) {
    separate();
    return domain.read(name, joins_next);
}

// Appends values with `gap` between them, of which there must be an `allowed` number.
void read_run(const char *name, Lengths allowed, const Domain &domain, const std::string &gap, std::vector<Int> &into) {
    if (!gap.empty()) {
        for (Int index = 0; index < allowed.fewest || (index < allowed.most && at(gap)); index++) {
            if (index) expect(gap);
            into.push_back(domain.read(name, gap[0] > ' '));
        }
    } else if (allowed.most > 0) {
        size_t end = end_of(position, [&](int byte) { return domain.has(std::string(1, byte)); });
        if (joins_next) end = std::min(end, position + size_t(allowed.most));
        std::string text = take(name, joins_next || domain.has(" ") ? end : token_end());
        if (Int(text.size()) < allowed.fewest || Int(text.size()) > allowed.most) reject(name, "has the wrong length");
        for (char symbol : text) into.push_back(domain.parse(std::string(1, symbol), name));
    }
}

enum RowFlags { DISTINCT = 1, SORTED = 2, BALANCED = 4 };

Items read_row(const char *name, Lengths allowed, const Domain &domain, const std::string &gap, int flags) {
    Items row;
    if (allowed.most == 0) return row;
    separate();
    read_run(name, allowed, domain, gap, row.all);
    if (flags & SORTED && !std::is_sorted(row.all.begin(), row.all.end())) reject(name, "is not sorted");
    if (flags & DISTINCT && std::set<Int>(row.all.begin(), row.all.end()).size() < row.all.size()) reject(name, "repeats an item");
    if (flags & BALANCED) {
        // A symbol at an even index of the alphabet opens, and the one after it closes it.
        std::vector<Int> open;
        for (Int item : row.all) {
            if (item % 2 == 0) open.push_back(item);
            else if (!open.empty() && open.back() + 1 == item) open.pop_back();
            else reject(name, "is not balanced");
        }
        if (!open.empty()) reject(name, "is not balanced");
    }
    if (gap == "\n") end_line();
    return row;
}

// Disjoint sets of vertices.
struct Parts {
    std::vector<int> leader;

    explicit Parts(int vertices) : leader(vertices, -1) {}
    int find(int vertex) {
        for (; leader[vertex] >= 0; vertex = leader[vertex])
            if (leader[leader[vertex]] >= 0) leader[vertex] = leader[leader[vertex]];
        return vertex;
    }
    // Returns false if the two were in one part already.
    bool unite(int one, int other) {
        one = find(one), other = find(other);
        if (one != other) leader[one] = other;
        return one != other;
    }
};

// `root` stands for the root's parent. If it is not defined, the root is the first vertex and has no item.
void check_parents(const char *name, const Items &row, Int base, bool any_order, Num root, bool is_forest) {
    int child = !root.defined, roots = 0;
    Parts parts(row.all.size() + child);
    for (Int item : row.all) {
        if (item < base ? item != root.value || (roots++ && !is_forest) : (!any_order && item - base >= child) || !parts.unite(item - base, child))
            reject(name, "does not give the parents of a tree");
        child++;
    }
}

Items read_grid(const char *name, Num rows, Num cols, const Domain &domain, const std::string &gap) {
    Items grid;
    grid.rows = size(name, rows), grid.cols = size(name, cols);
    for (Int row = 0; row < grid.rows; row++) {
        read_run(name, {grid.cols, grid.cols}, domain, gap, grid.all);
        end_line();
    }
    return grid;
}

// One of `count` things numbered from `base`, as an index from zero.
Int read_index(const char *name, Int count, Int base) {
    return read_value(name, integers(base, base + count - 1, 0)).value - base;
}

Cell read_cell(const char *name, const Items &grid, Int base, const std::vector<Num> &on) {
    Int row = read_index(name, grid.rows, base), col = read_index(name, grid.cols, base);
    bool allowed = on.empty();
    for (Num value : on) allowed |= value.value == grid.at(row, col).value;
    if (!allowed) reject(name, "is on a cell where it may not stand");
    return {row, col};
}

using Neighbours = std::vector<std::vector<int>>;

bool has_directed_cycle(const Neighbours &next) {
    std::vector<int> incoming(next.size()), order;
    for (const auto &targets : next)
        for (int to : targets) incoming[to]++;
    for (size_t vertex = 0; vertex < next.size(); vertex++)
        if (!incoming[vertex]) order.push_back(vertex);
    for (size_t done = 0; done < order.size(); done++)
        for (int to : next[order[done]])
            if (!--incoming[to]) order.push_back(to);
    return order.size() < next.size();
}

// Whether there is a path from the first vertex to every vertex from `goal` on.
bool first_reaches(const Neighbours &next, int goal) {
    std::vector<int> order{0}, is_reached(next.size());
    is_reached[0] = true;
    for (size_t done = 0; done < order.size(); done++)
        for (int to : next[order[done]])
            if (!is_reached[to]) is_reached[to] = true, order.push_back(to);
    return std::count(is_reached.begin() + goal, is_reached.end(), 0) == 0;
}

enum GraphFlags {
    CONNECTED = 1, NO_LOOPS = 2, NO_REPEATS = 4, DIRECTED = 8, ACYCLIC = 16,
    ORDERED = 32, BIPARTITE = 64, STRONGLY_CONNECTED = 128, FUNCTIONAL = 256, ROOTED = 512,
    REACHES_ALL = 1024, REACHES_LAST = 2048
};

// A row for each edge: its two vertices, counted from zero, and then its weights.
Items read_graph(const char *name, Num vertex_count, Num edge_count, Int base, int flags, Num min_degree, Num max_degree,
                 const std::vector<Domain> &weights) {
    int vertices = size(name, vertex_count), apart = vertices;
    Items edges;
    edges.rows = size(name, edge_count), edges.cols = 2 + weights.size();
    // In `sides`, a vertex v on one side is 2 * v, and on the other 2 * v + 1.
    Parts parts(vertices), sides(2 * vertices);
    Neighbours next(vertices), previous(vertices);
    std::set<std::pair<int, int>> seen;
    for (Int index = 0; index < edges.rows; index++) {
        int from = read_index(name, vertices, base), to = read_index(name, vertices, base);
        edges.all.push_back(from), edges.all.push_back(to);
        for (const Domain &weight : weights) edges.all.push_back(read_value(name, weight).value);
        if (flags & ORDERED && from >= to) reject(name, "has an edge that does not give its lower vertex first");
        if (!(flags & DIRECTED) && from > to) std::swap(from, to);
        if (flags & NO_LOOPS && from == to) reject(name, "has a loop");
        if (flags & NO_REPEATS && !seen.insert({from, to}).second) reject(name, "repeats an edge");
        if (parts.unite(from, to)) apart--;
        else if (flags & ACYCLIC && !(flags & DIRECTED)) reject(name, "has a cycle");
        sides.unite(2 * from, 2 * to + 1), sides.unite(2 * from + 1, 2 * to);
        if (flags & BIPARTITE && sides.find(2 * from) == sides.find(2 * from + 1)) reject(name, "is not bipartite");
        if (flags & FUNCTIONAL && !next[from].empty()) reject(name, "has two edges out of one vertex");
        if (flags & ROOTED && (to == 0 || !previous[to].empty())) reject(name, "has an edge towards the root");
        next[from].push_back(to), previous[to].push_back(from);
        end_line();
    }
    if (flags & CONNECTED && apart > 1) reject(name, "is not connected");
    if (flags & ACYCLIC && flags & DIRECTED && has_directed_cycle(next)) reject(name, "has a cycle");
    if (flags & STRONGLY_CONNECTED && vertices > 1 && !(first_reaches(next, 0) && first_reaches(previous, 0)))
        reject(name, "is not strongly connected");
    if (flags & (REACHES_ALL | REACHES_LAST) && vertices > 1) {
        int goal = flags & REACHES_ALL ? 0 : vertices - 1;
        if (flags & DIRECTED ? !first_reaches(next, goal) : parts.find(0) != parts.find(vertices - 1)) reject(name, "lacks a path");
    }
    for (int vertex = 0; vertex < vertices; vertex++) {
        Num degree = Int(next[vertex].size() + previous[vertex].size());
        require(min_degree <= degree && degree <= max_degree, "every degree within its bounds");
    }
    return edges;
}

void read_input();

int main(int argc, char **argv) {
    for (int index = 1; index + 1 < argc; index++)
        if (argv[index] == std::string("--group")) group = argv[index + 1];
    static char buffer[1 << 16];
    while (size_t count = std::fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, count);
    read_input();
    if (position < input.size()) reject("expected", "the end of the input");
    return VALID;
}
