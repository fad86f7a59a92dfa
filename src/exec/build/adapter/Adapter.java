// Follows a contestant's source, so it can import nothing.
final class DisproveAdapter {
    private static final java.io.BufferedReader IN =
            new java.io.BufferedReader(new java.io.InputStreamReader(System.in));

    public static void main(String[] words) throws Throwable {
        java.io.PrintStream out = System.out;
        System.setOut(System.err);
        Object result = new CLASS().METHOD(ARGUMENTS);
        StringBuilder lines = new StringBuilder();
        if (result.getClass().isArray()) {
            int length = java.lang.reflect.Array.getLength(result);
            lines.append(length).append('\n');
            for (int i = 0; i < length; i++) lines.append(java.lang.reflect.Array.get(result, i)).append('\n');
        } else {
            lines.append(result).append('\n');
        }
        out.print(lines);
        out.flush();
    }

    static String nextString() throws java.io.IOException {
        return IN.readLine();
    }

    static int nextInt() throws java.io.IOException {
        return Integer.parseInt(nextString());
    }

    static long nextLong() throws java.io.IOException {
        return Long.parseLong(nextString());
    }

    static double nextDouble() throws java.io.IOException {
        return Double.parseDouble(nextString());
    }

    static String[] nextStrings() throws java.io.IOException {
        String[] items = new String[nextInt()];
        for (int i = 0; i < items.length; i++) items[i] = nextString();
        return items;
    }

    static int[] nextInts() throws java.io.IOException {
        int[] items = new int[nextInt()];
        for (int i = 0; i < items.length; i++) items[i] = nextInt();
        return items;
    }

    static long[] nextLongs() throws java.io.IOException {
        long[] items = new long[nextInt()];
        for (int i = 0; i < items.length; i++) items[i] = nextLong();
        return items;
    }

    static double[] nextDoubles() throws java.io.IOException {
        double[] items = new double[nextInt()];
        for (int i = 0; i < items.length; i++) items[i] = nextDouble();
        return items;
    }
}
