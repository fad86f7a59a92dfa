"""Records and replays a generator's random choices. tape.rs has the file formats.

A call of `run` with the generator's text is appended to this file.
"""

import atexit
import builtins
import os
import random
import struct
import sys

INTEGER, BITS, RANK, CONSTANT = range(4)
FRACTIONS, RANKS, MAX = 1 << 53, 1 << 30, (1 << 63) - 1
FRAMES, OVERRUN = 8, 86
BINARY = getattr(os, "O_BINARY", 0)

path = os.fsdecode(os.read(0, 8192))
file = os.open(path, os.O_RDONLY | BINARY)
tape = memoryview(os.read(file, os.fstat(file).st_size)).cast("q")
os.close(file)
seed, room = tape[0], 4 * tape[1]
queues: dict = {}
at = 2
while at < len(tape):
    end = at + 3 + tape[at + 2]
    queues[tape[at]] = tape[at + 1], iter(tape[at + 3 : end])
    at = end

record: list = []
sites: dict = {}
constants: dict = {}
own_names = globals()
# True while a library function that is recorded as a whole makes draws of its own.
is_nested = False


@atexit.register
def save() -> None:
    file = os.open(path + ".record", os.O_WRONLY | os.O_CREAT | BINARY, 0o600)
    os.write(file, struct.pack(f"{len(record)}q", *record))
    os.close(file)


def name_site(place: object, kind: int) -> int:
    return hash(place) % (1 << 60) << 2 | kind


def position(code: type, offset: int) -> tuple:
    """The interpreter moves the offset of a call as it optimises it, but not its place in the source."""
    if not hasattr(code, "co_positions"):
        return code.co_firstlineno, offset
    return tuple(number or 0 for number in list(code.co_positions())[offset // 2])


def caller(kind: int) -> int:
    """Names the chain of calls, so that each use of a helper function is a site of its own."""
    frame, chain = sys._getframe(2), [kind]
    while frame.f_globals is own_names:
        frame = frame.f_back
    first = frame
    while frame and frame.f_globals is not own_names and len(chain) <= 2 * FRAMES:
        chain += id(frame.f_code), frame.f_lasti
        frame = frame.f_back
    key = tuple(chain)
    if key not in sites:
        places, frame = [], first
        for _ in range(len(chain) // 2):
            places.append(position(frame.f_code, frame.f_lasti))
            frame = frame.f_back
        # A recursive call adds nothing, so a site is the same at every depth.
        sites[key] = name_site(tuple(dict.fromkeys(places)), kind)
    return sites[key]


def take(site: int, low: int, high: int, value: int) -> int:
    """Gives the tape's next value for `site`, or else `value`, which was really drawn."""
    if site in queues:
        floor, values = queues[site]
        value = next(values, value)
        if value > high:
            value = high
        elif value < low:
            value = max(value, min(low, floor))
    if 0 < room <= len(record):
        os._exit(OVERRUN)
    record.extend((site, low, high, value))
    return value


def integer(low: int, high: int, value: int, site: int = 0) -> int:
    site = site or caller(INTEGER)
    if -MAX <= low and high <= MAX:
        return take(site, low, high, value)
    drawn = (value - low) * FRACTIONS // (high - low + 1)
    chosen = take(site | BITS, 0, FRACTIONS - 1, drawn)
    return value if chosen == drawn else low + chosen * (high - low + 1) // FRACTIONS


def fraction(value: float) -> float:
    """Never exactly 0, which generators do not expect: `ceil(random() * n)` must be at least 1."""
    return max(1, take(caller(BITS), 0, FRACTIONS - 1, int(value * FRACTIONS))) / FRACTIONS


def permutation(order: list) -> list:
    """Records a rank for each item. Any ranks give a permutation, and deleting one keeps the rest in order."""
    site, places = caller(RANK), sorted(range(len(order)), key=order.__getitem__)
    ranks = [take(site, 0, RANKS, place) for place in places]
    return sorted(range(len(order)), key=ranks.__getitem__)


def distinct(indices: list, count: int) -> list:
    """Records indices below `count`. One that the tape repeats becomes the lowest that is free."""
    site, chosen, free = caller(INTEGER), {}, 0
    for index in indices:
        index = integer(0, count - 1, index, site)
        while free in chosen:
            free += 1
        chosen[free if index in chosen else index] = None
    return list(chosen)


def constant(name: int, value: float) -> float:
    """A number written in the source. It is chosen once, however often it is used."""
    if name not in constants:
        constants[name] = type(value)(take(name_site(name, CONSTANT), *[int(value)] * 3))
    return constants[name]


def intercept(real: callable, recorded: callable) -> callable:
    """Makes a function that calls `recorded` with `real` and its own arguments."""

    def quietly(*args: object, **named: object) -> object:
        global is_nested
        is_nested = True
        try:
            return real(*args, **named)
        finally:
            is_nested = False

    def function(*args: object, **named: object) -> object:
        return real(*args, **named) if is_nested else recorded(quietly, *args, **named)

    return function


def randrange(real: callable, self: random.Random, start: int, stop: int = None, step: int = 1) -> int:
    value = real(self, start, stop, step)
    if stop is None:
        start, stop = 0, start
    if step == 1:
        return integer(int(start), int(stop) - 1, value)
    # The draw is the number of steps from 0, so that `randrange(10, 31, 2)` can be lowered to 2.
    values, step = range(start, stop, step), abs(step)
    low, high = sorted([values[0], values[-1]])
    return low % step + step * integer(low // step, high // step, value // step)


def choices(real: callable, self: random.Random, population: list, weights: list = None, **named: object) -> list:
    if weights is not None or named.get("cum_weights") is not None:
        return weighted_choices(self, population, weights, **named)
    site, last = caller(INTEGER), len(population) - 1
    return [population[take(site, 0, last, index)] for index in real(self, range(last + 1), **named)]


def sample(real: callable, self: random.Random, population: list, k: int, **named: object) -> list:
    if named or not hasattr(population, "__getitem__"):
        return real(self, population, k, **named)
    indices = real(self, range(len(population)), k)
    indices = permutation(indices) if k == len(population) else distinct(indices, len(population))
    return [population[index] for index in indices]


def shuffle(real: callable, self: random.Random, x: list) -> None:
    order = list(range(len(x)))
    real(self, order)
    for place, item in enumerate([x[index] for index in permutation(order)]):
        x[place] = item


def reseed(real: callable, self: random.Random, *args: object, **named: object) -> None:
    global seed
    seed += 1
    real(self, seed)


weighted_choices, random_bits = random.Random.choices, random.Random.getrandbits


def below(source: random.Random, count: int) -> int:
    """Draws what the library would, without its layers of calls."""
    bits = count.bit_length()
    value = random_bits(source, bits)
    while value >= count:
        value = random_bits(source, bits)
    return value


def quick_randint(self: random.Random, a: int, b: int) -> int:
    """Most draws are of this kind or the next, and a large input has a million."""
    if is_nested or type(a) is not int or type(b) is not int or not -MAX <= a <= b <= MAX:
        return self.randrange(a, b + 1)
    return take(caller(INTEGER), a, b, a + below(self, b - a + 1))


def quick_choice(self: random.Random, seq: list) -> object:
    return seq[quick_randint(self, 0, len(seq) - 1)]


def intercept_random() -> None:
    methods = {method.__name__: method for method in (randrange, choices, sample, shuffle)}
    methods["random"] = lambda real, self: fraction(real(self))
    methods["getrandbits"] = lambda real, self, k: integer(0, (1 << k) - 1, real(self, k))
    methods = methods if room else {}
    if seed:
        methods["seed"] = reseed
    methods = {name: intercept(getattr(random.Random, name), recorded) for name, recorded in methods.items()}
    if room:
        methods.update(randint=quick_randint, choice=quick_choice)
    for name, method in methods.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(random._inst, name))
    if seed:
        random.seed()


def intercept_numpy() -> None:
    import numpy

    def each(change: callable, values: object, *bounds: object) -> object:
        columns = [array.ravel().tolist() for array in numpy.broadcast_arrays(*bounds, values)]
        changed = list(map(change, *columns))
        if numpy.ndim(values) == 0:
            return type(values)(changed[0])
        return numpy.array(changed, values.dtype).reshape(values.shape)

    def integers(real: callable, low: int, high: int = None, *args: object, **named: object) -> object:
        values, site = real(low, high, *args, **named), caller(INTEGER)
        low, high = (0, low) if high is None else (low, high)
        beyond = not named.get("endpoint", args[2:3] == (True,))
        return each(lambda low, high, value: integer(int(low), int(high) - beyond, int(value), site), values, low, high)

    def uniform(real: callable, low: float = 0.0, high: float = 1.0, size: object = None) -> object:
        return low + numpy.subtract(high, low) * each(fraction, real(0.0, 1.0, size or numpy.broadcast(low, high).shape or None))

    def permuted(real: callable, x: object, **named: object) -> object:
        if named:
            return real(x, **named)
        items = numpy.arange(x) if numpy.ndim(x) == 0 else numpy.asarray(x)
        return items[permutation(real(len(items)).tolist())]

    def shuffled(real: callable, x: list, **named: object) -> None:
        if named:
            return real(x, **named)
        order = numpy.arange(len(x))
        real(order)
        order = permutation(order.tolist())
        x[:] = x[order] if isinstance(x, numpy.ndarray) else [x[index] for index in order]

    def picked(real: callable, a: object, size: object = None, replace: bool = True, p: object = None, **named: object) -> object:
        if p is not None or named:
            return real(a, size, replace, p, **named)
        count = len(a) if numpy.ndim(a) else int(a)
        indices = real(count, size, replace)
        if replace or size is None:
            indices = each(integer, indices, 0, count - 1)
        else:
            indices = numpy.array(distinct(indices.ravel().tolist(), count), indices.dtype).reshape(indices.shape)
        return numpy.asarray(a)[indices] if numpy.ndim(a) else indices

    def fractions(real: callable, *args: object, **named: object) -> object:
        return each(fraction, real(*args, **named))

    functions = dict(randint=integers, integers=integers, uniform=uniform, permutation=permuted, shuffle=shuffled, choice=picked)
    functions.update(dict.fromkeys(["random", "rand", "random_sample"], fractions))

    def cover(source: object) -> object:
        for name in filter(lambda name: room and hasattr(source, name), functions):
            setattr(source, name, intercept(getattr(source, name), functions[name]))
        return source

    default_rng, seed_numpy = numpy.random.default_rng, numpy.random.seed
    seeds = iter(range(seed % (1 << 31), 1 << 32))

    def own_seed(given: object) -> object:
        return next(seeds) if seed else given

    # The real classes take no new attributes, but their subclasses do.
    class Generator(numpy.random.Generator):
        pass

    class RandomState(numpy.random.RandomState):
        def __init__(self, seed: object = None) -> None:
            super().__init__(own_seed(seed))
            cover(self)

    numpy.random.RandomState = RandomState
    numpy.random.default_rng = lambda seed=None: cover(Generator(default_rng(own_seed(seed)).bit_generator))
    numpy.random.seed = lambda seed=None: seed_numpy(own_seed(seed))
    numpy.random.seed()
    cover(numpy.random)


def run(text: str, original: str, uses_numpy: bool) -> None:
    # Importing numpy draws random numbers that are none of the generator's.
    if uses_numpy:
        import numpy.random
    intercept_random()
    if uses_numpy:
        intercept_numpy()
    builtins._disprove_constant = constant
    sys.argv[0] = original
    sys.path.insert(1, os.path.dirname(original))
    exec(compile(text, original, "exec"), {"__name__": "__main__", "__file__": original})
