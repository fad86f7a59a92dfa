
/**
 * Records and replays a generator's random choices. tape.rs has the file formats.
 *
 * This is appended to the generator's file, where imports can no longer be added.
 */
final class DisproveChoices {
    static final int INTEGER = 0, BITS = 1, RANK = 2, CONSTANT = 3, FRAMES = 10;
    static final long FRACTIONS = 1L << 53, RANKS = 1L << 30;

    private static final java.util.Map<Long, java.nio.LongBuffer> QUEUES = new java.util.HashMap<>();
    private static final java.util.Map<Long, Long> FLOORS = new java.util.HashMap<>();
    private static final java.util.Map<Integer, Long> CONSTANTS = new java.util.HashMap<>();
    private static final java.nio.ByteBuffer UNWRITTEN = java.nio.ByteBuffer.allocate(1 << 16).order(java.nio.ByteOrder.nativeOrder());
    private static final StackWalker WALKER = StackWalker.getInstance();
    private static final String PATH;
    private static java.util.SplittableRandom fresh;
    private static long draws, maxDraws;
    private static boolean hasMainEnded;
    /** What the generator adds to the result of the call that it is about to make. */
    private static long added;
    /** Above zero while a library method that is recorded as one choice makes draws of its own. */
    static int nesting;

    static {
        try {
            PATH = new String(System.in.readAllBytes(), "UTF-8");
            byte[] bytes = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(PATH));
            java.nio.LongBuffer tape = java.nio.ByteBuffer.wrap(bytes).order(java.nio.ByteOrder.nativeOrder()).asLongBuffer();
            if (tape.get(0) != 0) fresh = new java.util.SplittableRandom(tape.get(0));
            maxDraws = tape.get(1);
            for (int at = 2, end; at < tape.limit(); at = end) {
                end = at + 3 + (int) tape.get(at + 2);
                FLOORS.put(tape.get(at), tape.get(at + 1));
                QUEUES.put(tape.get(at), tape.duplicate().limit(end).position(at + 3));
            }
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    /** A warm JVM runs no shutdown hooks, so `main` calls this, and later threads write each draw at once. */
    static synchronized void finish() {
        hasMainEnded = true;
        flush();
    }

    static int finish(int status) {
        finish();
        return status;
    }

    private static void flush() {
        try (java.io.OutputStream record = new java.io.FileOutputStream(PATH.concat(".record"), true)) {
            record.write(UNWRITTEN.array(), 0, UNWRITTEN.position());
            UNWRITTEN.clear();
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    /** Gives the tape's next value for the site, or else `value`, which was really drawn. */
    private static synchronized long take(long hash, int kind, long low, long high, long value) {
        long site = hash << 3 >>> 1 & ~3L | kind;
        java.nio.LongBuffer queue = QUEUES.get(site);
        if (queue != null && queue.hasRemaining()) {
            value = Math.max(Math.min(queue.get(), high), Math.min(low, FLOORS.get(site)));
        } else if (fresh != null) {
            value = high == Long.MAX_VALUE ? Math.max(low, fresh.nextLong()) : fresh.nextLong(low, high + 1);
        }
        if (maxDraws == 0) return value;
        if (draws++ >= maxDraws) throw new Error("too many draws");
        UNWRITTEN.putLong(site).putLong(low).putLong(high).putLong(value);
        if (hasMainEnded || !UNWRITTEN.hasRemaining()) flush();
        return value;
    }

    /** Hashes the chain of calls, so that each use of a helper method is a site of its own. */
    private static long caller() {
        return maxDraws == 0 ? 0 : WALKER.walk(new Chain());
    }

    /** A class, since a warm JVM would link a lambda afresh for every run. */
    private static final class Chain implements java.util.function.Function<java.util.stream.Stream<StackWalker.StackFrame>, Long> {
        public Long apply(java.util.stream.Stream<StackWalker.StackFrame> frames) {
            java.util.Set<Long> seen = new java.util.HashSet<>();
            java.util.Iterator<StackWalker.StackFrame> each = frames.iterator();
            long hash = 1;
            for (int depth = 0; depth < FRAMES && each.hasNext(); depth++) {
                StackWalker.StackFrame frame = each.next();
                String method = frame.getMethodName();
                long place = 65536L * method.hashCode() + frame.getByteCodeIndex();
                if (seen.add(place)) hash = hash * 1_000_003 + place;
                if (method.equals("main")) break;
            }
            return hash;
        }
    }

    static long choose(int kind, long low, long high, long value) {
        return nesting > 0 ? value : take(caller(), kind, low, high, value);
    }

    /** A draw from 0 up to but not including `count`. */
    static long below(long count, long value) {
        long low = added > Long.MAX_VALUE - count ? 0 : added;
        added = 0;
        return choose(INTEGER, low, low + count - 1, low + value) - low;
    }

    // Never exactly 0, which generators do not expect: `Math.ceil(Math.random() * n)` must be at least 1.
    static double fraction(double value) {
        return (double) Math.max(1, choose(BITS, 0, FRACTIONS - 1, (long) (value * FRACTIONS))) / FRACTIONS;
    }

    /** Notes that the generator will add `low` to the next draw below `count`. */
    static <T> T adding(Object low, T count) {
        added = low instanceof Integer || low instanceof Long ? ((Number) low).longValue() : 0;
        return count;
    }

    static double random() {
        return fraction(Math.random());
    }

    /** `Math.random() * count` where it is rounded down. */
    static double scaled(Object low, double count) {
        if (count < 1 || count > FRACTIONS || count != Math.floor(count)) return random() * count;
        return below(adding(low, (long) count), (long) (Math.random() * count));
    }

    /** A number written in the source. It is chosen once, however often it is used. */
    static long constant(int name, long value) {
        if (!CONSTANTS.containsKey(name)) CONSTANTS.put(name, take(name, CONSTANT, value, value, value));
        return CONSTANTS.get(name);
    }

    static int constant(int name, int value) {
        return (int) constant(name, (long) value);
    }

    static double constant(int name, double value) {
        return constant(name, (long) value);
    }

    static void shuffle(java.util.List<?> items) {
        shuffle(items, new java.util.Random());
    }

    /** Records a rank for each item. Any ranks give a permutation, and deleting one keeps the rest in order. */
    static <T> void shuffle(java.util.List<T> items, java.util.Random source) {
        java.util.List<Integer> order = new java.util.ArrayList<>();
        for (int item = 0; item < items.size(); item++) order.add(item);
        nesting++;
        java.util.Collections.shuffle(order, source);
        nesting--;
        long[] ranks = new long[order.size()];
        for (int place = 0; place < ranks.length; place++) ranks[order.get(place)] = place;
        long site = caller();
        for (int item = 0; item < ranks.length; item++) ranks[item] = take(site, RANK, 0, RANKS, ranks[item]) << 32 | item;
        java.util.Arrays.sort(ranks);
        java.util.List<T> before = new java.util.ArrayList<>(items);
        for (int place = 0; place < ranks.length; place++) items.set(place, before.get((int) ranks[place]));
    }
}

/** Stands in for Random, ThreadLocalRandom and SplittableRandom, and draws what they would. */
class DisproveRandom extends java.util.Random {
    private static final long serialVersionUID = 1;
    private static final DisproveRandom CURRENT = new DisproveRandom();
    /** The source of the draws, unless that is the superclass. */
    private final transient java.util.SplittableRandom splittable;

    DisproveRandom() {
        splittable = null;
    }

    DisproveRandom(long seed) {
        super(seed);
        splittable = null;
    }

    DisproveRandom(java.util.SplittableRandom source) {
        splittable = source;
    }

    static DisproveRandom current() {
        return CURRENT;
    }

    /** The inherited methods call the others here, whose draws are then not recorded. */
    private long between(long origin, long bound, boolean isInt) {
        DisproveChoices.nesting++;
        try {
            if (splittable != null) return isInt ? splittable.nextInt((int) origin, (int) bound) : splittable.nextLong(origin, bound);
            return isInt ? super.nextInt((int) origin, (int) bound) : super.nextLong(origin, bound);
        } finally {
            DisproveChoices.nesting--;
        }
    }

    public int nextInt(int bound) {
        return (int) DisproveChoices.below(bound, splittable != null ? splittable.nextInt(bound) : super.nextInt(bound));
    }

    public int nextInt(int origin, int bound) {
        return (int) DisproveChoices.choose(DisproveChoices.INTEGER, origin, bound - 1, between(origin, bound, true));
    }

    public long nextLong(long bound) {
        return DisproveChoices.below(bound, between(0, bound, false));
    }

    public long nextLong(long origin, long bound) {
        return DisproveChoices.choose(DisproveChoices.INTEGER, origin, bound - 1, between(origin, bound, false));
    }

    public int nextInt() {
        int value = splittable != null ? splittable.nextInt() : super.nextInt();
        return (int) DisproveChoices.choose(DisproveChoices.BITS, Integer.MIN_VALUE, Integer.MAX_VALUE, value);
    }

    public long nextLong() {
        long value = splittable != null ? splittable.nextLong() : super.nextLong();
        return DisproveChoices.choose(DisproveChoices.BITS, Long.MIN_VALUE, Long.MAX_VALUE, value);
    }

    public boolean nextBoolean() {
        boolean value = splittable != null ? splittable.nextBoolean() : super.nextBoolean();
        return DisproveChoices.choose(DisproveChoices.INTEGER, 0, 1, value ? 1 : 0) == 1;
    }

    public double nextDouble() {
        return DisproveChoices.fraction(splittable != null ? splittable.nextDouble() : super.nextDouble());
    }
}

class DisproveSplittableRandom extends DisproveRandom {
    private static final long serialVersionUID = 1;

    DisproveSplittableRandom() {
        super(new java.util.SplittableRandom());
    }

    DisproveSplittableRandom(long seed) {
        super(new java.util.SplittableRandom(seed));
    }
}
