// Breadth-first search over (cell, jumps used).
#include <cstdio>
#include <queue>

struct State {
    int row, col, used, moves;
};

// Four steps, then the eight jumps of a knight.
const int DR[] = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2};
const int DC[] = {1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1};

int k, w, h, wall[200][200];
bool seen[200][200][31];

int solve() {
    std::queue<State> todo;
    todo.push({0, 0, 0, 0});
    seen[0][0][0] = true;
    while (!todo.empty()) {
        State at = todo.front();
        todo.pop();
        if (at.row == h - 1 && at.col == w - 1) return at.moves;
        for (int m = 0; m < 12; m++) {
            int row = at.row + DR[m], col = at.col + DC[m], used = at.used + (m >= 4);
            if (used > k || row < 0 || col < 0 || row >= h || col >= w) continue;
            if (wall[row][col] || seen[row][col][used]) continue;
            seen[row][col][used] = true;
            todo.push({row, col, used, at.moves + 1});
        }
    }
    return -1;
}

int main() {
    if (std::scanf("%d %d %d", &k, &w, &h) != 3) return 1;
    for (int row = 0; row < h; row++)
        for (int col = 0; col < w; col++)
            if (std::scanf("%d", &wall[row][col]) != 1) return 1;
    std::printf("%d\n", solve());
}
