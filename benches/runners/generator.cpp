// A monkey input of at most 8 by 8 for the seed in the first argument.
#include <cstdlib>
#include <iostream>
#include <random>

int main(int, char** words) {
    std::mt19937 random(std::strtoull(words[1], nullptr, 10));
    int k = random() % 4, w = 1 + random() % 8, h = 1 + random() % 8;
    std::cout << k << '\n' << w << ' ' << h << '\n';
    for (int at = 0; at < w * h; at++) {
        bool is_wall = at > 0 && at < w * h - 1 && random() % 4 == 0;
        std::cout << is_wall << (at % w == w - 1 ? '\n' : ' ');
    }
}
