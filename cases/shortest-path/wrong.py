"""Wrong: a vertex's distance is final as soon as it is first reached."""

from heapq import heappop, heappush

n, m = map(int, input().split())
near: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, weight = map(int, input().split())
    near[u].append((v, weight))
    near[v].append((u, weight))
distance = {1: 0}
heap = [(0, 1)]
while heap:
    so_far, u = heappop(heap)
    for v, weight in near[u]:
        if v not in distance:
            distance[v] = so_far + weight
            heappush(heap, (distance[v], v))
print(distance[n])
