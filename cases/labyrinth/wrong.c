// Wrong: the path is traced back from B and printed in that order.
#include <stdio.h>
#include <string.h>

static char maze[1000][1002], came[1000][1000], path[1000 * 1000];
static int queue[1000 * 1000];

int main(void) {
    const int down[] = {0, 0, -1, 1}, right[] = {-1, 1, 0, 0};
    int n, m, tail = 0, length = 0, row = 0, col = 0;
    scanf("%d %d", &n, &m);
    for (int r = 0; r < n; r++) {
        scanf("%s", maze[r]);
        if (strchr(maze[r], 'A')) queue[tail++] = r * m + strcspn(maze[r], "A");
        if (strchr(maze[r], 'B')) row = r, col = strcspn(maze[r], "B");
    }
    for (int head = 0; head < tail; head++)
        for (int way = 0; way < 4; way++) {
            int r = queue[head] / m + down[way], c = queue[head] % m + right[way];
            if (r < 0 || r >= n || c < 0 || c >= m || came[r][c] || strchr("#A", maze[r][c])) continue;
            came[r][c] = way + 1, queue[tail++] = r * m + c;
        }
    for (int way; (way = came[row][col] - 1) >= 0; row -= down[way], col -= right[way]) path[length++] = "LRUD"[way];
    if (length) printf("YES\n%d\n%s\n", length, path);
    else puts("NO");
}
