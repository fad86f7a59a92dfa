
// Put after a rewritten Java program. It prints the trace that trace.rs reads.
final class Trace$ {
    private static final int SITES = 4096, MAX_WORK = 30_000_000;
    private static final int[] blocks = new int[SITES];
    private static final long[] lefts = new long[SITES], largest = new long[SITES];
    private static final byte[] widths = new byte[SITES];
    // For each comparison: its counts of less, equal and greater, the closest operands, the last, and their gap.
    private static final long[][] comparisons = new long[SITES][];
    private static int work;

    // The program's own output is dropped, since closing it would close the stream that the trace goes to.
    private static final java.io.PrintStream SINK = new java.io.PrintStream(new java.io.ByteArrayOutputStream());

    static java.io.PrintStream sink(java.io.PrintStream out) { return SINK; }

    static int print(int exitCode) {
        java.lang.StringBuilder text = new java.lang.StringBuilder("\ndisprove-trace ");
        text.append(work).append(work >= MAX_WORK ? " 1\n" : " 0\n");
        for (int site = 0; site < SITES; site++) {
            if (blocks[site] > 0) text.append("b ").append(site).append(' ').append(blocks[site]).append('\n');
            if (widths[site] > 0) text.append("a ").append(site).append(' ').append(widths[site]).append(' ').append(largest[site]).append('\n');
            if (comparisons[site] == null) continue;
            text.append("c ").append(site);
            for (int at = 0; at < 7; at++) text.append(' ').append(comparisons[site][at]);
            text.append('\n');
        }
        System.out.print(text);
        System.out.flush();
        return exitCode;
    }

    static void block(int site) {
        blocks[site]++;
        if (++work == MAX_WORK) System.exit(print(0));
    }

    private static long whole(Object value) { return value instanceof Number ? ((Number) value).longValue() : 0; }

    static long left(int site, long value) { return lefts[site] = value; }
    static double left(int site, double value) { lefts[site] = (long) value; return value; }
    static boolean left(int site, boolean value) { lefts[site] = value ? 1 : 0; return value; }
    static <T> T left(int site, T value) { lefts[site] = whole(value); return value; }

    static long right(int site, long value) { compare(site, lefts[site], value); return value; }
    static double right(int site, double value) { right(site, (long) value); return value; }
    static boolean right(int site, boolean value) { right(site, value ? 1 : 0); return value; }
    static <T> T right(int site, T value) { right(site, whole(value)); return value; }

    private static void compare(int site, long left, long right) {
        if (comparisons[site] == null) comparisons[site] = new long[] {0, 0, 0, 0, 0, 0, 0, Long.MAX_VALUE};
        long[] seen = comparisons[site];
        long gap = Math.abs(left - right);
        seen[1 + Long.compare(left, right)]++;
        seen[5] = left;
        seen[6] = right;
        if (gap > 0 && gap < seen[7]) { seen[3] = left; seen[4] = right; seen[7] = gap; }
        if (++work == MAX_WORK) System.exit(print(0));
    }

    static int product(int site, int value) { note(site, 32, value); return value; }
    static long product(int site, long value) { note(site, 64, value); return value; }
    static float product(int site, float value) { return value; }
    static double product(int site, double value) { return value; }

    private static void note(int site, int bits, long value) {
        widths[site] = (byte) bits;
        largest[site] = Math.max(largest[site], Math.abs(value));
    }
}
