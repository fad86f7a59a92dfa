"""What the solutions and validators of the benchmark may use. It is put before each of them."""

import math
import re
import sys
from itertools import accumulate, combinations

tokens = iter(sys.stdin.read().split())


def W() -> str:
    return next(tokens)


def I() -> int:
    return int(W())


def L(count: int) -> list[int]:
    return [I() for _ in range(count)]


def is_prime(number: int) -> bool:
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def distances(count: int, edges: list[list[int]], source: int = 1) -> list[float]:
    found = {vertex: 0 if vertex == source else math.inf for vertex in range(1, count + 1)}
    for _ in range(count):
        for start, end, weight in edges:
            found[end] = min(found[end], found[start] + weight)
    return list(found.values())


def is_connected(count: int, edges: list[list[int]]) -> bool:
    return math.inf not in distances(count, edges + [[end, start, weight] for start, end, weight in edges])
