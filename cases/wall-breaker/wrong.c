// Wrong: a cell reached through a wall is never visited again with the wall still to spare.
#include <stdio.h>

static char board[1000][1002];
static int cells[1000][1000];
static struct { int row, col, broken; } queue[1000 * 1000];

int main(void) {
    const int down[] = {1, -1, 0, 0}, right[] = {0, 0, 1, -1};
    int n, m, tail = 1;
    scanf("%d %d", &n, &m);
    for (int row = 0; row < n; row++) scanf("%s", board[row]);
    cells[0][0] = 1;
    for (int head = 0; head < tail; head++)
        for (int way = 0; way < 4; way++) {
            int r = queue[head].row + down[way], c = queue[head].col + right[way];
            if (r < 0 || r >= n || c < 0 || c >= m || cells[r][c]) continue;
            int broken = queue[head].broken + (board[r][c] == '1');
            if (broken > 1) continue;
            cells[r][c] = cells[queue[head].row][queue[head].col] + 1;
            queue[tail].row = r, queue[tail].col = c, queue[tail++].broken = broken;
        }
    printf("%d\n", cells[n - 1][m - 1] ? cells[n - 1][m - 1] : -1);
}
