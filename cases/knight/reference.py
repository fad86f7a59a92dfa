"""Breadth-first search, one ring of squares at a time."""

JUMPS = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]

for _ in range(int(input())):
    side = int(input())
    start = tuple(map(int, input().split()))
    goal = tuple(map(int, input().split()))
    ring, seen, moves = {start}, {start}, 0
    while goal not in ring:
        landings = {(row + a, col + b) for row, col in ring for a, b in JUMPS}
        ring = {(row, col) for row, col in landings if 0 <= row < side and 0 <= col < side} - seen
        seen |= ring
        moves += 1
    print(moves)
