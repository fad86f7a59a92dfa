"""A loaded interpreter that forks for each case. os/unix/server.rs has the protocol."""

import atexit
import builtins
import gc
import os
import sys
from _struct import pack

CodeType = type((lambda: None).__code__)

# A program that names none of these holds no buffer or finaliser that only a real exit would see to.
LINGERING = frozenset("__del__ finalize fdopen BufferedWriter BufferedRandom TextIOWrapper FileIO detach getwriter".split())
WRITING_MODES = "w wb wt w+ wb+ w+b a ab at a+ r+".split()
LINE = 198
MAX_REQUEST = 4096
# Importing these has no effect that a program could see, so it is done once.
PRELOADABLE = frozenset(
    "__future__ array bisect cmath collections collections.abc contextlib copy dataclasses datetime decimal enum"
    " fractions functools heapq io itertools json math numbers operator pprint queue random re statistics string"
    " struct textwrap threading time traceback types typing".split()
)


def bodies(code: CodeType) -> "list[CodeType]":
    """`code`, and the functions and classes inside it."""
    found = [code]
    for body in found:
        found += [value for value in body.co_consts if isinstance(value, CodeType)]
    return found


def preload(code: CodeType, folder: str) -> None:
    for name in sorted(PRELOADABLE.intersection(name for body in bodies(code) for name in body.co_names)):
        if not is_local(name.partition(".")[0], folder):
            __import__(name)


def lingers(body: CodeType) -> bool:
    """Whether this part of the program may leave work for the interpreter's exit."""
    opens_output = "open" in body.co_names and any(mode in body.co_consts for mode in WRITING_MODES)
    return opens_output or not LINGERING.isdisjoint(body.co_names)


def is_local(name: str, folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name + end)) for end in ("", ".py"))


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> bytes:
    """Returns only in a child, with its request."""
    os.read(LINE, 8)
    reply = bytes(32)
    while True:
        os.write(LINE, reply)
        child = os.fork()
        if child == 0:
            request = os.read(LINE, MAX_REQUEST)
            if not request:
                os._exit(1)
            os.close(LINE)
            return request
        _, status, used = os.wait4(child, 0)
        reply = pack("4q", status, int((used.ru_utime + used.ru_stime) * 1e6), used.ru_maxrss, has_children())


def run(code: CodeType, names: dict) -> int:
    try:
        exec(code, names)
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return (leaving.code or 0) & 255
        print(leaving.code, file=sys.stderr)
        return 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__.tb_next)
        return 1
    return 0


def hide_own_frames() -> None:
    """Lets the program recurse exactly as deep as in a cold run. Call it from where `run` is called."""
    names: dict = {}
    exec("def dive(n):\n try: return dive(n + 1)\n except RecursionError: return n\ndepth = dive(2)", names)
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    own = get_limit() - names["depth"]
    sys.getrecursionlimit = lambda: get_limit() - own
    sys.setrecursionlimit = lambda limit: set_limit(min(limit + own, max(limit, 2**31 - 1)))
    sys.setrecursionlimit(get_limit())


def flush(status: int) -> int:
    for stream in (sys.stdout, sys.stderr):
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:
            status = 120
    return status


def finish(status: int, may_linger: bool) -> None:
    """The steps of the interpreter's own exit that a program can see. The rest take milliseconds."""
    if may_linger:
        # Only a real exit runs every finaliser and flushes every file, in the right order.
        if hasattr(gc, "unfreeze"):
            gc.unfreeze()
        sys.exit(status)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    status = flush(status)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    os._exit(flush(status))


def main() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    folder = os.path.dirname(path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    sys.path[0] = folder
    preload(code, folder)
    module = type(sys)("__main__")
    module.__dict__.update(__file__=path, __builtins__=builtins, __annotations__={}, __cached__=None)
    sys.modules["_disprove_server"], sys.modules["__main__"] = sys.modules["__main__"], module
    if sys.implementation.name == "cpython":
        hide_own_frames()
    gc.collect()
    if hasattr(gc, "freeze"):
        # Keeps a child's collections away from these objects, whose pages they would copy.
        gc.freeze()
    may_linger = any(map(lingers, bodies(code)))
    request = serve()
    # Counted here, since serving imports a module of its own: `os.wait4` needs `resource`.
    loaded = len(sys.modules)
    if request != b"\0":
        sys.argv += map(os.fsdecode, request.split(b"\0")[1:-1])
    status = run(code, module.__dict__)
    # Nothing is known of a module that the case has imported itself.
    finish(status, may_linger or len(sys.modules) > loaded)


main()
