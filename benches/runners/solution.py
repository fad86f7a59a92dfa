"""A contestant's monkey solution."""

from collections import deque

WALKS = [(0, 1, 0), (1, 0, 0), (0, -1, 0), (-1, 0, 0)]
JUMPS = [(r, c, 1) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)]


def solve() -> int:
    k = int(input())
    w, h = map(int, input().split())
    board = [input().split() for _ in range(h)]
    # The fewest jumps with which each cell has been reached.
    least = [[k + 1] * w for _ in range(h)]
    todo = deque([(0, 0, 0, 0)])
    while todo:
        r, c, jumps, steps = todo.popleft()
        if (r, c) == (h - 1, w - 1):
            return steps
        for dr, dc, cost in WALKS + JUMPS:
            nr, nc = r + dr, c + dc
            if 0 <= nr < h and 0 <= nc < w and board[nr][nc] == "0" and jumps + cost < least[nr][nc]:
                least[nr][nc] = jumps + cost
                todo.append((nr, nc, jumps + cost, steps + 1))
    return -1


print(solve())
