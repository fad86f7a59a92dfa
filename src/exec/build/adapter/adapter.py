"""Runs a contestant's class. Only the method's result goes to standard output."""

import os
import sys


def one(kind: type) -> object:
    return kind(sys.stdin.readline().rstrip("\n"))


def many(kind: type) -> tuple:
    return tuple(one(kind) for _ in range(int(sys.stdin.readline())))


out = os.dup(1)
os.dup2(2, 1)
path = os.path.join(os.path.dirname(__file__), SOURCE)
# Its name is not "__main__", so a demonstration under that condition does not run.
module = sys.modules["solution"] = type(sys)("solution")
with open(path, "rb") as source:
    exec(compile(source.read(), path, "exec"), vars(module))
result = module.CLASS().METHOD(ARGUMENTS)
lines = [len(result), *result] if isinstance(result, (tuple, list)) else [result]
with open(out, "w") as answer:
    print(*lines, sep="\n", file=answer)
