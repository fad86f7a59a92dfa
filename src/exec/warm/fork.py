"""A loaded interpreter that forks for each case: `fork.py MODULES SOURCE`. os/unix/server.rs has the protocol."""

import atexit
import builtins
import gc
import os
import sys
from _io import _IOBase
from _struct import pack

CodeType = type((lambda: None).__code__)

SOCKET = 198
MAX_REQUEST = 4096
IS_CPYTHON = sys.implementation.name == "cpython"


def preload(names: "list[str]", folder: str) -> None:
    """Imports the standard modules that the program names, once for all cases."""
    for name in names:
        if name and not is_local(name.partition(".")[0], folder):
            try:
                __import__(name)
            except Exception:
                pass  # It may be a function's name, or an import that the program never reaches.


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
    os.read(SOCKET, 8)
    reply = bytes(32)
    while True:
        os.write(SOCKET, reply)
        child = os.fork()
        if child == 0:
            request = os.read(SOCKET, MAX_REQUEST)
            if not request:
                os._exit(1)
            os.close(SOCKET)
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


def awaits_finalising() -> bool:
    """Whether an object of this case, such as an open file, has a finaliser that has yet to run."""
    # The server's own objects are frozen, and so not listed.
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    return bool(kinds) and any(type(it) in kinds and not is_spent(it) for it in objects)


def is_spent(value: object) -> bool:
    """Whether it is a file that holds no output."""
    try:
        return isinstance(value, _IOBase) and type(value).__module__ == "_io" and (value.closed or not value.writable())
    except ValueError:
        return True


def finish(status: int, server_modules: "set[str]", server_builtins: dict) -> None:
    """The steps of the interpreter's own exit that a program can see. The rest take milliseconds."""
    if not IS_CPYTHON:
        sys.exit(status)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    status = flush(status)
    if awaits_finalising():
        # As the interpreter does: collect garbage, let go of the program's modules, and collect again.
        gc.collect()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        for name in sys.modules.keys() - server_modules:
            del sys.modules[name]
        vars(builtins).update(server_builtins)
        for name in vars(builtins).keys() - server_builtins.keys():
            delattr(builtins, name)
        gc.collect()
        if awaits_finalising():
            # A standard module holds on to it, and only a real exit takes those apart.
            gc.unfreeze()
            sys.exit(status)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    os._exit(flush(status))


def new_main(path: str) -> dict:
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=path, __builtins__=builtins, __annotations__={}, __cached__=None)
    return vars(module)


def main() -> None:
    modules, path = sys.argv[1:3]
    del sys.argv[:2]
    folder = os.path.dirname(path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    sys.path[0] = folder
    # `os.wait4` imports `resource` when it is first called.
    preload(["resource", *modules.split(",")], folder)
    sys.modules["_disprove_server"] = sys.modules["__main__"]
    server_modules, server_builtins = sys.modules.keys() - {"__main__"}, dict(vars(builtins))
    if IS_CPYTHON:
        hide_own_frames()
    gc.collect()
    if IS_CPYTHON:
        # Keeps a child's collections away from these objects, whose pages they would copy.
        gc.freeze()
    request = serve()
    if request != b"\0":
        sys.argv += map(os.fsdecode, request.split(b"\0")[1:-1])
    finish(run(code, new_main(path)), server_modules, server_builtins)


main()
