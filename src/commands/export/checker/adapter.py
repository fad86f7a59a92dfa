
# Lets the checker in SOURCE, which speaks the protocol FROM, serve a judge that speaks TO.
#   TESTLIB  IN OUT ANS; exits with 0, or with 1 or 2
#   KATTIS   IN ANS FEEDBACK < OUT; exits with 42 or 43
#   CMS      IN ANS OUT; prints a score
import io
import os
import shutil
import sys
import tempfile
from typing import Optional, Tuple


def run() -> Tuple[object, str, str]:
    """The checker's exit code, standard output and standard error."""
    real = sys.stdout, sys.stderr
    caught = [io.BytesIO(), io.BytesIO()]
    streams = [io.TextIOWrapper(stream, "utf-8", "replace", write_through=True) for stream in caught]
    sys.stdout, sys.stderr = streams
    code: object = 0
    try:
        exec(compile(SOURCE, "checker", "exec"), {"__name__": "__main__", "__file__": __file__})
    except SystemExit as ending:
        code = ending.code or 0
        if not isinstance(code, int):
            print(code, file=sys.stderr)
            code = 1
    except Exception as error:
        print("the checker crashed:", repr(error), file=sys.stderr)
        code = None
    sys.stdout, sys.stderr = real
    printed, said = (stream.getvalue().decode("utf-8", "replace") for stream in caught)
    return code, printed, said


def scored(text: str, most: float = 1) -> Optional[bool]:
    """Only the full score passes."""
    try:
        score = float(text.split()[0])
    except (IndexError, ValueError):
        return None
    return score >= 1 if 0 <= score <= most else None


def report(said: str, code: object) -> str:
    """Where testlib states its ruling, which may follow the checker's debug output."""
    openings = ("ok ", "wrong answer ", "wrong output format ", "unexpected eof ", "FAIL ", "points ", "partially correct (")
    lines = [line for line in said.split("\n") if line.startswith(openings)]
    return lines[-1] if lines else said[max(0, said.find(openings[5 if code == 7 else 6])):]


def ruling(code: object, printed: str, said: str) -> Optional[bool]:
    """Whether the checker accepted, or nothing for a fault of its own."""
    if FROM == "KATTIS":
        return code == 42 if code in (42, 43) else None
    if FROM == "CMS":
        return scored(printed) if code == 0 else None
    said = report(said, code)
    if code == 7 and said.startswith("points "):
        return scored(said[7:], sys.float_info.max)
    if said.startswith("partially correct ("):
        return False
    return code == 0 if code in (0, 1, 2) and not said.startswith("FAIL ") else None


def main() -> int:
    given, second, third = sys.argv[1:4]
    answer, output = (third, second) if TO == "TESTLIB" else (second, third)
    if TO == "KATTIS":
        output = "/dev/stdin"
    sys.argv[1:] = [given, output, answer] if FROM == "TESTLIB" else [given, answer, output]
    feedback = None
    if FROM == "KATTIS":
        os.dup2(os.open(output, os.O_RDONLY), 0)
        sys.stdin = open(0, closefd=False)
        try:
            feedback = tempfile.mkdtemp()
        except OSError:
            pass  # A sandbox may let it write nothing.
        sys.argv[3] = (feedback or ".") + "/"
    code, printed, said = run()
    accepted = ruling(code, printed, said)
    if feedback:
        if os.path.exists(feedback + "/judgemessage.txt"):
            with open(feedback + "/judgemessage.txt", errors="replace") as message:
                said = message.read()
        shutil.rmtree(feedback, ignore_errors=True)
    if accepted is None:
        print("FAIL", said.strip(), file=sys.stderr)
        return 3
    if TO == "KATTIS":
        with open(os.path.join(third, "judgemessage.txt"), "w", encoding="utf-8") as message:
            message.write(said or printed)
        return 42 if accepted else 43
    print("ok" if accepted else "wrong answer", said.strip(), file=sys.stderr)
    if TO == "CMS":
        print(1.0 if accepted else 0.0)
    return int(TO == "TESTLIB" and not accepted)


sys.exit(main())
