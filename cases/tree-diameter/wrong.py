"""Wrong: assumes that the longest path passes through vertex 1."""

import sys

sys.setrecursionlimit(10**6)
n = int(input())
near: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    near[u].append(v)
    near[v].append(u)


def height(vertex: int, parent: int) -> int:
    return 1 + max([height(child, vertex) for child in near[vertex] if child != parent], default=0)


print(sum(sorted(height(child, 1) for child in near[1])[-2:]))
