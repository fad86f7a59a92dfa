"""Keeps the best sum that ends at each item."""

from itertools import accumulate

for _ in range(int(input())):
    input()
    print(max(accumulate(map(int, input().split()), lambda before, item: max(before, 0) + item)))
