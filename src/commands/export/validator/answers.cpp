// An answer validator, written by disprove. It demands the shape that all the exported answers
// share, which is stated at the end: widen that if you add an answer of another shape.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

struct Shape {
    // Single spaces, no blank lines and a final newline.
    bool tidy;
    // A token is a number, one of the words, or made of the alphabet.
    bool numbers;
    std::set<std::string> words;
    std::string alphabet;
    long long lines, tokens, tokens_per_line;
};

// `header` holds the first numbers of the input.
Shape shape(const std::vector<long long> &header);

void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "the answer must have %s\n", what);
    std::exit(43);
}

bool is_digits(const std::string &text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

bool is_number(std::string text) {
    if (text[0] == '-') text.erase(0, 1);
    size_t point = text.find('.');
    std::string whole = text.substr(0, point);
    return is_digits(whole) && (whole[0] != '0' || whole.size() == 1) && (point == text.npos || is_digits(text.substr(point + 1)));
}

int main(int argc, char **argv) {
    std::vector<long long> header(4);
    std::ifstream input(argc > 1 ? argv[1] : "");
    for (long long &number : header) input >> number;
    Shape wanted = shape(header);
    long long lines = 0, tokens = 0;
    for (std::string line; std::getline(std::cin, line); lines++) {
        std::istringstream rest(line);
        std::string tidy;
        long long width = 0;
        for (std::string token; rest >> token; width++) {
            require((wanted.numbers && is_number(token)) || wanted.words.count(token) ||
                        token.find_first_not_of(wanted.alphabet) == token.npos,
                    "only tokens like those of the other answers");
            tidy += (width ? " " : "") + token;
        }
        require(!wanted.tidy || (width && line == tidy && !std::cin.eof()), "single spaces, no blank lines and a final newline");
        require(wanted.tokens_per_line < 0 || width == wanted.tokens_per_line, "the right number of tokens on each line");
        tokens += width;
    }
    require(wanted.lines < 0 || lines == wanted.lines, "the right number of lines");
    require(wanted.tokens < 0 || tokens == wanted.tokens, "the right number of tokens");
    return 42;
}
