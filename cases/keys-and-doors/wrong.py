"""Wrong: a cell is never visited twice, even with a new key."""

from collections import deque

n, m = map(int, input().split())
maze = {(r, c): cell for r in range(n) for c, cell in enumerate(input().strip())}
seen = {place for place, cell in maze.items() if cell == "0"}
queue = deque((*place, "", 0) for place in seen)
answer = -1
while queue:
    row, col, keys, steps = queue.popleft()
    if maze[row, col] == "1":
        answer = steps
        break
    for place in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        cell = maze.get(place, "#")
        if place not in seen and cell != "#" and (not cell.isupper() or cell.lower() in keys):
            seen.add(place)
            queue.append((*place, keys + cell, steps + 1))
print(answer)
