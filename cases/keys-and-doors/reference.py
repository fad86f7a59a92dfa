"""Breadth-first search over (row, column, keys held)."""

from collections import deque

n, m = map(int, input().split())
maze = {(r, c): cell for r in range(n) for c, cell in enumerate(input().strip())}
steps = {(*place, frozenset[str]()): 0 for place, cell in maze.items() if cell == "0"}
queue = deque(steps)
answer = -1
while queue:
    row, col, keys = here = queue.popleft()
    if maze[row, col] == "1":
        answer = steps[here]
        break
    for r, c in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        cell = maze.get((r, c), "#")
        if cell == "#" or (cell.isupper() and cell.lower() not in keys):
            continue
        there = (r, c, keys | {cell} if cell.islower() else keys)
        if there not in steps:
            steps[there] = steps[here] + 1
            queue.append(there)
print(answer)
