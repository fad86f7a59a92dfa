"""Breadth-first search over (row, column, walls broken)."""

from collections import deque

n, m = map(int, input().split())
board = [input().strip() for _ in range(n)]
cells = {(0, 0, 0): 1}
queue = deque(cells)
answer = -1
while queue:
    row, col, broken = here = queue.popleft()
    if (row, col) == (n - 1, m - 1):
        answer = cells[here]
        break
    for r, c in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        if 0 <= r < n and 0 <= c < m:
            there = (r, c, broken + int(board[r][c]))
            if there[2] <= 1 and there not in cells:
                cells[there] = cells[here] + 1
                queue.append(there)
print(answer)
