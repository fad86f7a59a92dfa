"""Relaxes every edge until nothing changes."""

n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
edges += [(v, u, weight) for u, v, weight in edges]
distance = {1: 0}
changed = True
while changed:
    changed = False
    for u, v, weight in edges:
        if u in distance and (v not in distance or distance[u] + weight < distance[v]):
            distance[v] = distance[u] + weight
            changed = True
print(distance[n])
