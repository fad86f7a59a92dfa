// Wrong: the board is not cleared between tests.
#include <stdio.h>

static int moves[300][300], seen[300][300], queue[300 * 300 + 1];

int main(void) {
    const int down[] = {1, 2, 2, 1, -1, -2, -2, -1}, right[] = {2, 1, -1, -2, -2, -1, 1, 2};
    int tests, side, row, col, goal_row, goal_col;
    for (scanf("%d", &tests); tests--;) {
        scanf("%d %d %d %d %d", &side, &row, &col, &goal_row, &goal_col);
        int tail = 0;
        queue[tail++] = row * side + col, seen[row][col] = 1, moves[row][col] = 0;
        for (int head = 0; head < tail; head++)
            for (int way = 0; way < 8; way++) {
                row = queue[head] / side, col = queue[head] % side;
                int r = row + down[way], c = col + right[way];
                if (r < 0 || r >= side || c < 0 || c >= side || seen[r][c]) continue;
                queue[tail++] = r * side + c, seen[r][c] = 1, moves[r][c] = moves[row][col] + 1;
            }
        printf("%d\n", moves[goal_row][goal_col]);
    }
}
