// Breadth-first search from the start, then the largest distance.
#include <cstdio>
#include <queue>

struct Cell {
    int row, col;
};

int rows, cols, moves, move_row[50], move_col[50];
char maze[50][51];
int dist[50][50];

int solve(Cell start) {
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) dist[row][col] = -1;
    std::queue<Cell> todo;
    todo.push(start);
    dist[start.row][start.col] = 0;
    while (!todo.empty()) {
        Cell at = todo.front();
        todo.pop();
        for (int m = 0; m < moves; m++) {
            int row = at.row + move_row[m], col = at.col + move_col[m];
            if (row < 0 || col < 0 || row >= rows || col >= cols) continue;
            if (maze[row][col] == 'X' || dist[row][col] != -1) continue;
            dist[row][col] = dist[at.row][at.col] + 1;
            todo.push({row, col});
        }
    }
    int farthest = 0;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            if (maze[row][col] == 'X') continue;
            if (dist[row][col] == -1) return -1;
            if (dist[row][col] > farthest) farthest = dist[row][col];
        }
    return farthest;
}

int main() {
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 0; row < rows; row++)
        if (std::scanf("%s", maze[row]) != 1) return 1;
    Cell start;
    if (std::scanf("%d %d %d", &start.row, &start.col, &moves) != 3) return 1;
    for (int m = 0; m < moves; m++)
        if (std::scanf("%d", &move_row[m]) != 1) return 1;
    for (int m = 0; m < moves; m++)
        if (std::scanf("%d", &move_col[m]) != 1) return 1;
    std::printf("%d\n", solve(start));
}
