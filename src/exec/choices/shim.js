// Records and replays a generator's calls of Math.random. tape.rs has the file formats.
//
// This is put before the generator's own text, which may be a script or a module.
globalThis.disproveChoices = ((fs) => {
  const [INTEGER, BITS, CONSTANT] = [0, 1, 3];
  const [FRACTIONS, OVERRUN] = [2 ** 53, 86];
  const path = fs.readFileSync(0, "utf8");
  const tape = new BigInt64Array(new Uint8Array(fs.readFileSync(path)).buffer);
  const [queues, constants, record, room] = [new Map(), new Map(), [], 4 * Number(tape[1])];
  for (let at = 2; at < tape.length; at += 3 + Number(tape[at + 2])) {
    queues.set(Number(tape[at]), { floor: Number(tape[at + 1]), next: at + 3, end: at + 3 + Number(tape[at + 2]) });
  }
  process.on("exit", () => fs.writeFileSync(path + ".record", BigInt64Array.from(record, BigInt)));

  const mix = (word) => {
    word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
    word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
    return (word ^ (word >>> 15)) >>> 0;
  };
  // Math.random cannot be seeded, so the tape's seed always takes its place.
  let state = Number(tape[0] & 0xffffffffn);
  const word = () => mix((state = (state + 0x9e3779b9) | 0));
  const fresh = () => (word() >>> 11) * 2 ** 32 + word();

  // Names the chain of calls, so that each use of a helper function is a site of its own.
  const caller = (kind, entry) => {
    if (!room) return 0;
    const [holder, prepare] = [{}, Error.prepareStackTrace];
    Error.prepareStackTrace = (_, frames) => frames;
    Error.captureStackTrace(holder, entry);
    const chain = new Set(holder.stack.map((frame) => frame.getPosition()));
    Error.prepareStackTrace = prepare;
    return [...chain].reduce((hash, position) => mix(hash + position), 0) * 8 + 4 + kind;
  };

  const take = (site, low, high, value) => {
    const queue = queues.get(site);
    if (queue && queue.next < queue.end) value = Math.max(Math.min(Number(tape[queue.next++]), high), Math.min(low, queue.floor));
    if (!room) return value;
    if (record.length >= room) process.exit(OVERRUN);
    record.push(site, low, high, value);
    return value;
  };

  // Never exactly 0, which generators do not expect: `Math.ceil(Math.random() * n)` must be at least 1.
  const random = () => Math.max(1, take(caller(BITS, random), 0, FRACTIONS - 1, fresh())) / FRACTIONS;
  Math.random = random;

  // `Math.random() * count` where it is rounded down, and the generator goes on to add `low`.
  const below = (low, count) => {
    if (!Number.isSafeInteger(count) || count < 1) return random() * count;
    if (!Number.isSafeInteger(low) || !Number.isSafeInteger(low + count)) low = 0;
    return take(caller(INTEGER, below), low, low + count - 1, low + Math.floor((fresh() / FRACTIONS) * count)) - low;
  };

  // A number written in the source. It is chosen once, however often it is used.
  const constant = (name, value) => {
    if (!constants.has(name)) constants.set(name, take(name * 8 + 4 + CONSTANT, value, value, value));
    return constants.get(name);
  };
  return { below, constant };
})(typeof require === "function" ? require("fs") : process.getBuiltinModule("fs"));
