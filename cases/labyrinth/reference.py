"""Breadth-first search from B, then a walk from A along the moves that it recorded."""

from collections import deque

MOVES = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}

n, m = map(int, input().split())
maze = {(r, c): cell for r in range(n) for c, cell in enumerate(input().strip())}
at, goal = (next(place for place, cell in maze.items() if cell == mark) for mark in "AB")
onward = {goal: ""}
queue = deque(onward)
while queue:
    row, col = queue.popleft()
    for letter, (down, right) in MOVES.items():
        before = (row - down, col - right)
        if maze.get(before, "#") != "#" and before not in onward:
            onward[before] = letter
            queue.append(before)
path = []
while onward.get(at):
    path.append(onward[at])
    at = (at[0] + MOVES[path[-1]][0], at[1] + MOVES[path[-1]][1])
print(f"YES\n{len(path)}\n{''.join(path)}" if path else "NO")
