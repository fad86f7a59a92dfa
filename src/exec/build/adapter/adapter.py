def _disprove_adapter() -> None:
    """Follows a contestant's source, whose globals may hide any built-in name."""
    import builtins
    import sys

    def one(kind: type) -> object:
        return kind(sys.stdin.readline().rstrip("\n"))

    def many(kind: type) -> tuple:
        return builtins.tuple(one(kind) for _ in builtins.range(one(builtins.int)))

    out, sys.stdout = sys.stdout, sys.stderr
    result = CLASS().METHOD(ARGUMENTS)
    is_array = builtins.isinstance(result, (builtins.tuple, builtins.list))
    lines = [builtins.len(result), *result] if is_array else [result]
    builtins.print(*lines, sep="\n", file=out, flush=True)


_disprove_adapter()
