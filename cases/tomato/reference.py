"""Simulates the days."""

cols, rows = map(int, input().split())
box = {(r, c): int(cell) for r in range(rows) for c, cell in enumerate(input().split())}
fresh = {place for place, cell in box.items() if cell == 1}
unripe = {place for place, cell in box.items() if cell == 0}
days = 0
while unripe and fresh:
    fresh = unripe & {near for r, c in fresh for near in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))}
    unripe -= fresh
    days += 1
print(-1 if unripe else days)
