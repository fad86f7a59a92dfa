import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * A living JVM that loads the program's classes afresh for each case, so that no static field
 * survives. Its arguments are `-cp PATH MAIN` or `-jar FILE`. os/unix/server.rs has the protocol.
 */
public final class DisproveServer {
    private static final int SOCKET = 198;
    private static final int MAX_REQUEST = 4096;
    /** How long the threads of a case that called exit get to unwind. */
    private static final long UNWINDING_MILLIS = 50;
    /** Unloaded classes leave traces, so a JVM that served for ever would keep growing. */
    private static final int MAX_CASES = 10_000;

    private static final Map<String, byte[]> CLASSES = new java.util.concurrent.ConcurrentHashMap<>();
    private static final InputStream IN = new FileInputStream(FileDescriptor.in);
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream ERR = new FileOutputStream(FileDescriptor.err);
    private static final ThreadGroup THREADS = new ThreadGroup("main");
    private static volatile Case present;

    public static void main(String[] words) throws Exception {
        FileDescriptor socket = new FileDescriptor();
        Field number = FileDescriptor.class.getDeclaredField("fd");
        number.setAccessible(true);
        number.setInt(socket, SOCKET);
        InputStream requests = new FileInputStream(socket);
        OutputStream replies = new FileOutputStream(socket);
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();

        boolean isJar = words[0].equals("-jar");
        String mainClass = isJar ? mainClassOf(words[1]) : words[2];
        List<URL> places = new ArrayList<>();
        for (String place : words[1].split(File.pathSeparator)) places.add(new File(place).toURI().toURL());
        URLClassLoader shared = new URLClassLoader(places.toArray(new URL[0]), DisproveServer.class.getClassLoader());

        byte[] request = new byte[MAX_REQUEST];
        ByteBuffer reply = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        requests.read(request, 0, 8);
        replies.write(reply.array());
        for (int size, cases = 1; (size = requests.read(request)) > 0; cases++) {
            String[] parts = new String(request, 0, size, StandardCharsets.UTF_8).split("\0", -1);
            long started = System.nanoTime();
            present = new Case(shared);
            boolean isSpent = !present.run(mainClass, Arrays.copyOfRange(parts, 1, parts.length - 1));
            isSpent |= !FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid();
            isSpent |= !properties.equals(System.getProperties()) || Locale.getDefault() != locale;
            isSpent |= Thread.getDefaultUncaughtExceptionHandler() != null || cases == MAX_CASES;
            // A case's own CPU time and memory cannot be told from the JVM's, which are watched from outside.
            reply.putLong(0, (present.status & 255) << 8).putLong(8, (System.nanoTime() - started) / 1000);
            replies.write(reply.putLong(24, isSpent ? 1 : 0).array());
        }
        Runtime.getRuntime().halt(1);
    }

    private static String mainClassOf(String jar) throws IOException {
        try (java.util.jar.JarFile file = new java.util.jar.JarFile(jar)) {
            return file.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    /** What the program's calls of System.exit are turned into. */
    public static void exit(int status) {
        present.end(status);
        throw new Exit();
    }

    private static final class Exit extends Error {
        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Case extends ClassLoader {
        private final URLClassLoader shared;
        private volatile boolean isOver;
        private volatile boolean isBroken;
        volatile int status;

        Case(URLClassLoader shared) {
            super(shared);
            this.shared = shared;
        }

        /** Says whether the JVM is fit for another case. */
        boolean run(String mainClass, String[] arguments) throws Exception {
            System.setIn(new BufferedInputStream(new FilterInputStream(IN) {
                @Override
                public void close() {}
            }));
            System.setOut(printer(OUT));
            System.setErr(printer(ERR));
            // If there is no such method, the server ends and a cold run shows what a judge would say.
            Method main = loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            Thread first = new Thread(THREADS, () -> start(main, arguments), "main");
            first.setContextClassLoader(this);
            first.start();
            for (Thread thread = first; thread != null && !isOver; thread = living(false)) thread.join(1);
            boolean exited = isOver;
            end(status);
            for (Thread thread; (thread = living(true)) != null; ) {
                if (exited) thread.join(UNWINDING_MILLIS);
                if (thread.isAlive()) return false;
            }
            return !isBroken;
        }

        private void start(Method main, String[] arguments) {
            try {
                main.invoke(null, (Object) arguments);
            } catch (Throwable wrapped) {
                Throwable error = wrapped instanceof InvocationTargetException ? wrapped.getCause() : wrapped;
                if (isOver) return;
                status = 1;
                // It may have struck half-way through the set-up of one of the JDK's own classes.
                isBroken = error instanceof VirtualMachineError;
                System.err.print("Exception in thread \"main\" ");
                error.printStackTrace();
            }
        }

        private static Thread living(boolean countsDaemons) {
            Thread[] threads = new Thread[THREADS.activeCount() + 8];
            for (int i = THREADS.enumerate(threads) - 1; i >= 0; i--) {
                if (threads[i].isAlive() && (countsDaemons || !threads[i].isDaemon())) return threads[i];
            }
            return null;
        }

        synchronized void end(int code) {
            if (!isOver) status = code;
            isOver = true;
        }

        /** Buffered as the JVM's own streams are. It falls silent when the case ends, as after a real exit. */
        private PrintStream printer(OutputStream file) throws IOException {
            OutputStream guarded = new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int from, int count) throws IOException {
                    if (!isOver) file.write(bytes, from, count);
                }
            };
            return new PrintStream(new BufferedOutputStream(guarded), true, "UTF-8");
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                byte[] bytes = CLASSES.computeIfAbsent(name, this::read);
                return bytes.length == 0 ? getParent().loadClass(name) : defineClass(name, bytes, 0, bytes.length);
            }
        }

        /** Empty for a class that all cases share. Of Kotlin's library, only kotlin.io keeps input in static fields. */
        private byte[] read(String name) {
            URL place = shared.findResource(name.replace('.', '/') + ".class");
            if (place == null || name.startsWith("kotlin.") && !name.startsWith("kotlin.io.")) return new byte[0];
            try (InputStream file = place.openStream()) {
                return redirectExits(file.readAllBytes());
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
    }

    /** Points the constant pool's references to System.exit at this class instead. */
    private static byte[] redirectExits(byte[] bytes) throws IOException {
        final int utf8 = 1, longValue = 5, doubleValue = 6, classRef = 7, methodRef = 10;
        final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(8), end = 10;
        int[] at = new int[count];
        String[] texts = new String[count];
        for (int i = 1; i < count; i++) {
            int tag = bytes[end];
            at[i] = end + 1;
            end += 1 + sizes[tag];
            if (tag == utf8) {
                texts[i] = new String(bytes, end, file.getChar(at[i]), StandardCharsets.ISO_8859_1);
                end += file.getChar(at[i]);
            }
            if (tag == longValue || tag == doubleValue) i++;
        }
        if (count > Character.MAX_VALUE - 2) return bytes;
        for (int entry : at) {
            if (entry == 0 || bytes[entry - 1] != methodRef) continue;
            String owner = texts[file.getChar(at[file.getChar(entry)])];
            String name = texts[file.getChar(at[file.getChar(entry + 2)])];
            if (owner.equals("java/lang/System") && name.equals("exit")) file.putChar(entry, (char) (count + 1));
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(bytes, 0, end);
        out.writeByte(utf8);
        out.writeUTF("DisproveServer");
        out.writeByte(classRef);
        out.writeShort(count);
        out.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }
}
