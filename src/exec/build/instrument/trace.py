# Put before a rewritten Python program. It prints the trace that trace.rs reads.
def _trace_start() -> tuple:
    import atexit
    import os

    max_work = 400_000
    blocks: dict = {}
    # For each comparison: its counts of less, equal and greater, the closest operands, the last, and their gap.
    comparisons: dict = {}
    lefts: dict = {}
    work = 0

    def print_trace() -> None:
        lines = ["", "disprove-trace %d %d" % (work, work >= max_work)]
        lines += ["b %d %d" % block for block in blocks.items()]
        lines += ["c %d %d %d %d %d %d %d %d" % (site, *seen[:7]) for site, seen in comparisons.items()]
        os.write(1, "\n".join(lines + [""]).encode())

    def count(site: int) -> None:
        nonlocal work
        blocks[site] = blocks.get(site, 0) + 1
        work += 1
        if work >= max_work:
            print_trace()
            os._exit(0)

    def condition(site: int, value: object) -> bool:
        holds = bool(value)
        count(site + holds)
        return holds

    def loop(site: int, items: "Iterable") -> "Iterator":
        for item in items:
            count(site)
            yield item

    def left(site: int, value: object) -> object:
        lefts[site] = value
        return value

    def compare(site: int, a: object, b: object) -> None:
        if type(a) is type(b) is str and len(a) == len(b) == 1:
            a, b = ord(a), ord(b)
        if type(a) not in (int, float) or type(b) not in (int, float) or not (-1e30 < a < 1e30 and -1e30 < b < 1e30):
            return
        seen = comparisons.get(site) or comparisons.setdefault(site, [0, 0, 0, 0, 0, 0, 0, 1e40])
        seen[1 + (a > b) - (a < b)] += 1
        seen[5], seen[6] = a, b
        if 0 < abs(a - b) < seen[7]:
            seen[3], seen[4], seen[7] = a, b, abs(a - b)

    def right(site: int, value: object) -> object:
        compare(site, lefts.get(site), value)
        return value

    def remainder(site: int, value: object) -> object:
        compare(site, value, 0)
        return value

    atexit.register(print_trace)
    return condition, loop, left, right, remainder


_trace_if, _trace_for, _trace_left, _trace_right, _trace_remainder = _trace_start()
