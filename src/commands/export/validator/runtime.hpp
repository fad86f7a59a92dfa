#include <algorithm>
#include <cstdio>
#include <cstdlib>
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

// A number written in decimal, with or without a minus sign.
Num number(const std::string &text) {
    bool negative = text[0] == '-';
    Num result(0);
    for (size_t at = negative; at < text.size(); at++)
        result = result * Num(10) + Num(negative ? '0' - text[at] : text[at] - '0');
    return result;
}

// ---- Values ----

// A list, a string or a grid. A word or a symbol is held as its index.
struct Items {
    std::vector<Int> all;
    Int rows = 0, cols = 0;

    static bool below(Num index, Int size) { return index.defined && 0 <= index.value && index.value < size; }
    Num at(Num index) const { return below(index, all.size()) ? Num(all[index.value]) : UNDEFINED; }
    Num at(Num row, Num col) const { return below(row, rows) && below(col, cols) ? at(row * cols + col) : UNDEFINED; }
    Num len() const { return Int(all.size()); }
    Num min() const { return all.empty() ? UNDEFINED : Num(*std::min_element(all.begin(), all.end())); }
    Num max() const { return all.empty() ? UNDEFINED : Num(*std::max_element(all.begin(), all.end())); }
    Num sum() const {
        Int total = 0;
        for (Int item : all) total += item;
        return total;
    }
    Num count(const std::vector<Num> &values) const {
        Int total = 0;
        for (Num wanted : values) total += std::count(all.begin(), all.end(), wanted.value);
        return total;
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

void expect(char wanted) {
    if (position == input.size() || input[position] != wanted) reject("expected", wanted == ' ' ? "a space" : "a line feed");
    position++;
    line += wanted == '\n';
}

void end_line() { expect('\n'); }

// The space before a value that is not the first of its line.
void separate() {
    if (position > 0 && input[position - 1] != '\n') expect(' ');
}

std::string token(const char *name) {
    size_t start = position;
    while (position < input.size() && (unsigned char)input[position] > ' ') position++;
    if (position == start) reject(name, "is missing, or has extra whitespace before it");
    return input.substr(start, position - start);
}

// What one value may be: a number with at most `digits` decimals, held multiplied by ten to that
// power, or else one of `words`.
struct Domain {
    Num low, high;
    size_t digits;
    Words words;

    Int parse(const std::string &text, const char *name) const {
        if (!words.empty()) {
            auto found = std::find(words.begin(), words.end(), text);
            if (found == words.end()) reject(name, "has a value that is not allowed");
            return found - words.begin();
        }
        size_t sign = text[0] == '-', point = std::min(text.find('.'), text.size());
        std::string fraction = point < text.size() ? text.substr(point + 1) : "";
        std::string plain = text.substr(0, point) + fraction;
        if (point == sign || point + 1 == text.size() || fraction.size() > digits ||
            (text[sign] == '0' && point > sign + 1) || plain.find_first_not_of("0123456789", sign) != plain.npos)
            reject(name, "is not a number in its plain form");
        Num value = number(plain.append(digits - fraction.size(), '0'));
        if (sign && value.defined && value.value == 0) reject(name, "is a negative zero");
        Num inside = larger(low, LOWEST) <= value && value <= smaller(high, HIGHEST);
        if (!inside.defined || !inside.value) reject(name, "is " + text.substr(0, 40) + ", which is out of range");
        return value.value;
    }

    Int read(const char *name) const { return parse(token(name), name); }
};

Domain integers(Num low, Num high) { return {low, high, 0, {}}; }
Domain reals(Num low, Num high, size_t digits) { return {low, high, digits, {}}; }
Domain words(Words all) { return {Num(0), Num(0), 0, all}; }
Domain symbols(const std::string &alphabet) {
    Words all;
    for (char symbol : alphabet) all.emplace_back(1, symbol);
    return words(all);
}

Int size(const char *name, Num count) {
    if (!count.defined || count.value < 0 || count.value > MAX_SIZE) reject(name, "has an impossible size");
    return count.value;
}

Num read_value(const char *name, const Domain &domain) {
    separate();
    return domain.read(name);
}

// Appends from `fewest` to `most` values with `gap` between them. Only a string, which has no gap, may vary.
void read_run(const char *name, Int fewest, Int most, const Domain &domain, char gap, std::vector<Int> &into) {
    if (gap) {
        for (Int index = 0; index < fewest; index++) {
            if (index) expect(gap);
            into.push_back(domain.read(name));
        }
    } else if (most > 0) {
        std::string text = token(name);
        if (Int(text.size()) < fewest || Int(text.size()) > most) reject(name, "has the wrong length");
        for (char symbol : text) into.push_back(domain.parse(std::string(1, symbol), name));
    }
}

enum Flags { DISTINCT = 1, SORTED = 2, PARENTS = 4, CONNECTED = 8, SIMPLE = 16, DIRECTED = 32, ACYCLIC = 64 };

Items read_row(const char *name, Num fewest, Num most, const Domain &domain, char gap, int flags) {
    Int low = size(name, fewest), high = size(name, smaller(most, MAX_SIZE));
    if (low > high) reject(name, "has an impossible size");
    Items row;
    if (high == 0) return row;
    separate();
    read_run(name, low, high, domain, gap, row.all);
    if (flags & SORTED && !std::is_sorted(row.all.begin(), row.all.end())) reject(name, "is not sorted");
    if (flags & DISTINCT) {
        std::vector<Int> sorted = row.all;
        std::sort(sorted.begin(), sorted.end());
        if (std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) reject(name, "repeats an item");
    }
    for (size_t index = 0; flags & PARENTS && index < row.all.size(); index++)
        if (row.all[index] > domain.low.value + Int(index)) reject(name, "has a parent that does not come before its child");
    if (gap == '\n') end_line();
    return row;
}

Items read_grid(const char *name, Num rows, Num cols, const Domain &domain, char gap) {
    Items grid;
    grid.rows = size(name, rows), grid.cols = size(name, cols);
    for (Int row = 0; row < grid.rows; row++) {
        read_run(name, grid.cols, grid.cols, domain, gap, grid.all);
        end_line();
    }
    return grid;
}

// One of `count` things numbered from `base`, as an index from zero.
Int read_index(const char *name, Int count, Int base) {
    return read_value(name, integers(base, base + count - 1)).value - base;
}

Cell read_cell(const char *name, const Items &grid, Int base, const std::vector<Num> &on) {
    Int row = read_index(name, grid.rows, base), col = read_index(name, grid.cols, base);
    bool allowed = on.empty();
    for (Num value : on) allowed |= value.value == grid.at(row, col).value;
    if (!allowed) reject(name, "is on a cell where it may not stand");
    return {row, col};
}

bool has_directed_cycle(int vertices, const std::vector<std::pair<int, int>> &edges) {
    std::vector<std::vector<int>> next(vertices);
    std::vector<int> incoming(vertices), order;
    for (auto edge : edges) next[edge.first].push_back(edge.second), incoming[edge.second]++;
    for (int vertex = 0; vertex < vertices; vertex++)
        if (!incoming[vertex]) order.push_back(vertex);
    for (size_t done = 0; done < order.size(); done++)
        for (int to : next[order[done]])
            if (!--incoming[to]) order.push_back(to);
    return int(order.size()) < vertices;
}

// `weights` holds the domain of an edge's weight, if it has one.
void read_graph(const char *name, Num vertex_count, Num edge_count, Int base, int flags, const std::vector<Domain> &weights) {
    int vertices = size(name, vertex_count), count = size(name, edge_count), parts = vertices;
    std::vector<int> leader(vertices, -1);
    auto find = [&](int vertex) {
        for (; leader[vertex] >= 0; vertex = leader[vertex])
            if (leader[leader[vertex]] >= 0) leader[vertex] = leader[leader[vertex]];
        return vertex;
    };
    std::vector<std::pair<int, int>> edges;
    std::set<std::pair<int, int>> seen;
    for (int index = 0; index < count; index++) {
        int from = read_index(name, vertices, base), to = read_index(name, vertices, base);
        for (const Domain &weight : weights) read_value(name, weight);
        if (!(flags & DIRECTED) && from > to) std::swap(from, to);
        if (flags & SIMPLE && from == to) reject(name, "has a loop");
        if (flags & SIMPLE && !seen.insert({from, to}).second) reject(name, "repeats an edge");
        int one = find(from), other = find(to);
        if (one != other) leader[one] = other, parts--;
        else if (flags & ACYCLIC && !(flags & DIRECTED)) reject(name, "has a cycle");
        edges.push_back({from, to});
        end_line();
    }
    if (flags & CONNECTED && parts > 1) reject(name, "is not connected");
    if (flags & ACYCLIC && flags & DIRECTED && has_directed_cycle(vertices, edges)) reject(name, "has a cycle");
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
