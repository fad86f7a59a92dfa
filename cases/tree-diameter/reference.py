"""Searches from every vertex."""

n = int(input())
near: list[set[int]] = [set() for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    near[u].add(v)
    near[v].add(u)


def farthest(start: int) -> int:
    before, ring, distance = set[int](), {start}, -1
    while ring:
        before, ring = ring, {v for u in ring for v in near[u]} - before
        distance += 1
    return distance


print(max(map(farthest, range(1, n + 1))))
