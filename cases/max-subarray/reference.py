"""Tries every subarray."""

from itertools import accumulate

for _ in range(int(input())):
    n = int(input())
    a = list(map(int, input().split()))
    print(max(max(accumulate(a[start:])) for start in range(n)))
