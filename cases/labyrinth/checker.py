"""Accepts any shortest path. Called with INPUT OUTPUT ANSWER; exits with 0 to accept and 1 to reject."""

import sys

MOVES = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}


def fault(rows: list[str], output: list[str], answer: list[str]) -> str | None:
    if output[:2] != answer[:2] or len(output) != len(answer):
        return f"expected {' '.join(answer[:2])}" + (" and a path" if answer[2:] else "")
    if answer == ["NO"]:
        return None
    if len(output[2]) != len(answer[2]) or not set(output[2]) <= set(MOVES):
        return f"the path is not {answer[1]} of the letters LRUD"
    maze = {(r, c): cell for r, line in enumerate(rows) for c, cell in enumerate(line)}
    row, col = next(place for place, cell in maze.items() if cell == "A")
    for number, letter in enumerate(output[2], 1):
        row, col = row + MOVES[letter][0], col + MOVES[letter][1]
        if maze.get((row, col), "#") == "#":
            return f"move {number} leaves the floor"
    return None if maze[row, col] == "B" else "the path does not end on B"


given, printed, expected = (open(path, errors="replace").read().split() for path in sys.argv[1:4])
found = fault(given[2:], printed, expected)
if found:
    sys.exit(f"wrong answer {found}")
