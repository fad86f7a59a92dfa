#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

const char *feedback;

[[noreturn]] void rule(bool accepted, const std::string &message) {
    FILE *report = PROTOCOL == AS_KATTIS ? std::fopen((std::string(feedback) + "/judgemessage.txt").c_str(), "w") : nullptr;
    std::fprintf(report ? report : stderr, "%s %s\n", accepted ? "ok" : "wrong answer", message.c_str());
    if (PROTOCOL == AS_CMS) std::puts(accepted ? "1.0" : "0.0");
    std::exit(PROTOCOL == AS_KATTIS ? (accepted ? 42 : 43) : PROTOCOL == AS_TESTLIB && !accepted);
}

struct Text {
    FILE *file;
    int next;
    // The last token, its line and the whitespace before it. At the end, the token is empty.
    std::string gap, token;
    long line = 1;

    explicit Text(FILE *file) : file(file) {
        if (!file) std::fputs("FAIL cannot open a file\n", stderr), std::exit(3);
        next = std::getc(file);
        // A byte-order mark is no part of the text.
        for (const char *mark = "\xef\xbb\xbf"; MODE != EXACT && *mark && next == (unsigned char)*mark; mark++) take(started);
        if (started.size() == 3) started.clear();
    }

    void advance() {
        gap.clear();
        token.swap(started), started.clear();
        for (; token.empty() && std::isspace(next); take(gap)) line += next == '\n';
        while (next != EOF && !std::isspace(next)) take(token);
    }

  private:
    std::string started;
    void take(std::string &into) { into += char(next), next = std::getc(file); }
};

// Only decimals are numbers: `inf`, `nan` and `0x1p3` are words.
bool parse(const std::string &token, long double &value) {
    if (token.empty() || token.find_first_not_of("0123456789+-.eE") != token.npos) return false;
    char *end;
    value = std::strtold(token.c_str(), &end);
    return !*end && std::isfinite(value);
}

bool same(const std::string &expected, const std::string &actual) {
    bool equal = expected.size() == actual.size();
    for (size_t at = 0; equal && at < expected.size(); at++) {
        unsigned char one = expected[at], other = actual[at];
        equal = IGNORE_CASE ? std::tolower(one) == std::tolower(other) : one == other;
    }
    if (equal || ABSOLUTE < 0 || (EXACT_INTEGERS && expected.find_first_not_of("0123456789+-") == expected.npos)) return equal;
    long double right, given;
    if (!parse(expected, right) || !parse(actual, given)) return false;
    long double allowed = std::fmax(ABSOLUTE, RELATIVE * std::fabs(right));
    // The slack covers rounding, so that the bound itself is inside.
    return std::fabs(given - right) <= (allowed ? allowed + 2e-19L * std::fmax(1.0L, std::fabs(right)) : 0);
}

int main(int argc, char **argv) {
    if (argc < 4) return std::fputs("FAIL expected three arguments\n", stderr), 3;
    feedback = argv[3];
    Text expected(std::fopen(argv[PROTOCOL == AS_TESTLIB ? 3 : 2], "rb"));
    Text actual(PROTOCOL == AS_KATTIS ? stdin : std::fopen(argv[PROTOCOL == AS_TESTLIB ? 2 : 3], "rb"));
    for (;;) {
        expected.advance(), actual.advance();
        bool ended = expected.token.empty() || actual.token.empty();
        const char *fault = !same(expected.token, actual.token)                        ? ended ? "the length differs" : "a token differs"
                            : MODE == EXACT && expected.gap != actual.gap              ? "the whitespace differs"
                            : MODE == LINES && !ended && expected.line != actual.line ? "the line breaks differ"
                                                                                       : nullptr;
        if (fault) rule(false, std::string(fault) + " on line " + std::to_string(expected.line));
        if (ended) rule(true, "the output matches");
    }
}
