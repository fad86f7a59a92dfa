"""Uses an installed disprove as a contestant does, outside the checkout, on any system.

Usage: python .ci/smoke.py COMMAND..., such as `disprove` or `wine disprove.exe`.
That command must find `g++` and Python.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

DISPROVE = sys.argv[1:]

MONKEY_WITHOUT_WALLS = """#include <iostream>
int main() {
    int jumps, width, height;
    std::cin >> jumps >> width >> height;
    std::cout << width + height - 2 << "\\n";
}
"""

PROBLEM = '''reference = "brute.py"
input = """
n: int(1, 50)
a: list(n, int(-100, 100))
"""
'''
LARGEST = "input()\nprint(max(map(int, input().split())))\n"
# Wrong when every number is negative. It was saved by a Windows editor.
LARGEST_FROM_ZERO = """\ufeff#include <bits/stdc++.h>
// 가장 큰 수
int main() {
    int n, best = 0;
    std::cin >> n;
    for (int x; n-- && std::cin >> x;) best = std::max(best, x);
    std::cout << best << "\\n";
}
""".replace("\n", "\r\n")

# The input chooses what it does. Each misbehaviour ends by itself.
MISBEHAVING = r"""#include <cassert>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
using Clock = std::chrono::steady_clock;
volatile long long sink;
int depth(int n) { volatile char frame[100]; frame[0] = 1; return n ? depth(n - 1) + frame[0] : 0; }
int main() {
    char word[20];
    if (scanf("%19s", word) != 1) return 1;
    std::string what = word;
    if (what == "recursion") sink = depth(200000);
    if (what == "time") for (auto end = Clock::now() + std::chrono::seconds(60); Clock::now() < end;) sink = 1;
    if (what == "memory") for (int i = 0; i < 400; i++) sink = (long long)memset(malloc(1 << 20), 1, 1 << 20);
    if (what == "output") for (int i = 0; i < 300000; i++) puts("0123456789");
    if (what == "crash") *(volatile int *)sink = 1;
    assert(what != "assertion");
    puts("ok");
}
"""
VERDICTS = {
    "nothing": ("AC", ""),
    "recursion": ("AC", ""),
    "time": ("TLE", ""),
    "memory": ("MLE", ""),
    "output": ("OLE", ""),
    "crash": ("RE", "memory access"),
    "assertion": ("RE", "failed assertion at a.cpp:"),
}

# Its child appends to a file for 20 s, unless it is ended first.
LEAVES_A_CHILD = """import os, subprocess, sys, time
child = "import time\\nfor _ in range(400): open('pulse', 'a').write('.'); time.sleep(0.05)"
subprocess.Popen([sys.executable, "-c", child])
while not os.path.exists("pulse"):
    time.sleep(0.05)
print(1)
"""


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def run(folder: Path, code: int, *words: str) -> Any:
    """Runs a command that must exit with `code`, and returns its JSON."""
    command = [*DISPROVE, *words, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == code, f"{words}: exit code {done.returncode}\n{done.stdout}\n{done.stderr}"
    return json.loads(done.stdout)


def finds_a_bug_for_a_built_in_problem(folder: Path) -> None:
    write(folder, {"a.cpp": MONKEY_WITHOUT_WALLS})
    run(folder, 1, "stress", "a.cpp", "-p", "monkey", "--seed", "7", "-n", "200")
    (found,) = folder.glob("cases/monkey/found-*.in")
    assert found.stat().st_size < 100
    run(folder, 1, "test", "a.cpp", "-p", "monkey")


def shrinks_for_a_problem_of_ones_own(folder: Path) -> None:
    write(folder, {"problem.toml": PROBLEM, "brute.py": LARGEST, "내 풀이.cpp": LARGEST_FROM_ZERO})
    run(folder, 1, "stress", "내 풀이.cpp", "--seed", "1", "-n", "300")
    (found,) = folder.glob("cases/found-*.in")
    assert found.read_bytes() == b"1\n-1\n", found.read_bytes()
    assert found.with_suffix(".out").read_bytes() == b"-1\n"


def generates_and_exports_data(folder: Path) -> None:
    right = LARGEST_FROM_ZERO.replace("best = 0", "best = -100")
    write(folder, {"problem.toml": PROBLEM.replace("brute.py", "right.cpp"), "right.cpp": right, "a.py": LARGEST})
    run(folder, 0, "gen", "--count", "5", "--out", "data")
    files = [*folder.glob("data/**/*.in"), *folder.glob("data/**/*.out")]
    assert len(files) == 10 and not any(b"\r" in file.read_bytes() for file in files), files
    run(folder, 0, "test", "a.py", "--cases", "data", "--compare", "exact")
    run(folder, 0, "export", "--cases", "data", "--to", "kattis", "--out", "package")
    assert len(list(folder.glob("package/data/secret/**/*.in"))) > 0


def holds_solutions_to_their_limits(folder: Path) -> None:
    write(folder, {"a.cpp": MISBEHAVING})
    for name in VERDICTS:
        write(folder, {f"cases/{name}.in": name + "\n", f"cases/{name}.out": "ok\n"})
    limits = ["--time-limit", "1s", "--memory-limit", "100MiB", "--output-limit", "1MiB"]
    results = {result["case"]: result for result in run(folder, 1, "test", "a.cpp", *limits)["results"]}
    for name, (verdict, detail) in VERDICTS.items():
        assert results[name]["verdict"] == verdict and detail in (results[name]["detail"] or ""), results[name]


def leaves_no_process_behind(folder: Path) -> None:
    write(folder, {"gen.py": LEAVES_A_CHILD, "a.py": "print(input())"})
    run(folder, 0, "stress", "a.py", "--gen", "gen.py", "--reference", "a.py", "-n", "1")
    pulses = (folder / "pulse").read_bytes()
    time.sleep(1)
    assert (folder / "pulse").read_bytes() == pulses


CHECKS: list[Callable[[Path], None]] = [
    finds_a_bug_for_a_built_in_problem,
    shrinks_for_a_problem_of_ones_own,
    generates_and_exports_data,
    holds_solutions_to_their_limits,
    leaves_no_process_behind,
]

if __name__ == "__main__":
    if not DISPROVE:
        sys.exit(__doc__)
    for check in CHECKS:
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="내 폴더 ") as scratch:
            check(Path(scratch))
        print(f"{check.__name__.replace('_', ' ')}: passed in {time.monotonic() - started:.1f} s", flush=True)
