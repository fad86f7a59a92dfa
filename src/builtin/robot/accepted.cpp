// Breadth-first search over (cell, facing).
#include <cstdio>
#include <queue>

struct State {
    int row, col, facing, commands;
};

// Facings count from 1: east, west, south, north.
const int DR[] = {0, 0, 0, 1, -1}, DC[] = {0, 1, -1, 0, 0};
const int LEFT[] = {0, 4, 3, 1, 2}, RIGHT[] = {0, 3, 4, 2, 1};

int rows, cols, wall[101][101];
bool seen[101][101][5];
std::queue<State> todo;

void visit(State to) {
    if (seen[to.row][to.col][to.facing]) return;
    seen[to.row][to.col][to.facing] = true;
    todo.push(to);
}

int solve(State start, State goal) {
    visit(start);
    while (!todo.empty()) {
        State at = todo.front();
        todo.pop();
        if (at.row == goal.row && at.col == goal.col && at.facing == goal.facing) return at.commands;
        for (int go = 1; go <= 3; go++) {
            int row = at.row + go * DR[at.facing], col = at.col + go * DC[at.facing];
            if (row < 1 || col < 1 || row > rows || col > cols || wall[row][col]) break;
            visit({row, col, at.facing, at.commands + 1});
        }
        visit({at.row, at.col, LEFT[at.facing], at.commands + 1});
        visit({at.row, at.col, RIGHT[at.facing], at.commands + 1});
    }
    return -1;
}

int main() {
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col++)
            if (std::scanf("%d", &wall[row][col]) != 1) return 1;
    State start{}, goal{};
    if (std::scanf("%d %d %d", &start.row, &start.col, &start.facing) != 3) return 1;
    if (std::scanf("%d %d %d", &goal.row, &goal.col, &goal.facing) != 3) return 1;
    std::printf("%d\n", solve(start, goal));
}
