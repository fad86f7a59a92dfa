// Wrong: ripeness spreads from one ripe tomato after another, not from all at once.
#include <stdio.h>

static int box[1000][1000], queue[1000 * 1000];

int main(void) {
    const int down[] = {1, -1, 0, 0}, right[] = {0, 0, 1, -1};
    int rows, cols, days = 0;
    scanf("%d %d", &cols, &rows);
    for (int at = 0; at < rows * cols; at++) scanf("%d", &box[at / cols][at % cols]);
    for (int at = 0; at < rows * cols; at++) {
        int tail = 0;
        if (box[at / cols][at % cols] == 1) queue[tail++] = at;
        for (int head = 0; head < tail; head++)
            for (int way = 0; way < 4; way++) {
                int row = queue[head] / cols, col = queue[head] % cols, r = row + down[way], c = col + right[way];
                if (r < 0 || r >= rows || c < 0 || c >= cols || box[r][c]) continue;
                if (box[row][col] > days) days = box[row][col];
                queue[tail++] = r * cols + c, box[r][c] = box[row][col] + 1;
            }
    }
    for (int at = 0; at < rows * cols; at++)
        if (!box[at / cols][at % cols]) days = -1;
    printf("%d\n", days);
}
