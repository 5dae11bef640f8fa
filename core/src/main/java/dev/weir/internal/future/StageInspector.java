package dev.weir.internal.future;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Finds the futures inside one of the JDK's completion nodes, with no reflection and no JVM flag. The nodes are
 * serializable, and a stream is shown each object that it is about to write: first the node's own future, then its
 * sources, then the user's function. Nothing is written anywhere, and the walk is stopped short of the function, whose
 * {@code writeReplace} would otherwise be called.
 *
 * <p>That order is the JDK's field layout and no contract, so it is tried once before it is trusted.
 */
final class StageInspector extends ObjectOutputStream {

    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no state, and is thrown for every node.
    private static final Stop STOP = new Stop();

    private static final ThreadLocal<StageInspector> REUSED = ThreadLocal.withInitial(StageInspector::open);

    /** How many futures a class of node holds; 0 for any other class. */
    private static final ClassValue<Integer> FUTURES = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            if (type.getNestHost() != CompletableFuture.class
                    || !CompletableFuture.AsynchronousCompletionTask.class.isAssignableFrom(type)) {
                return 0;
            }
            return switch (type.getSuperclass().getSimpleName()) {
                case "BiCompletion" -> 3;
                case "UniCompletion" -> 2;
                default -> 1;
            };
        }
    };

    private static final boolean TRUSTED = selfTest();

    private @Nullable Object root;
    private List<CompletableFuture<?>> found = List.of();
    private int expected;
    private boolean reachedFunction;

    private StageInspector() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
    }

    static boolean isStage(Object task) {
        return FUTURES.get(task.getClass()) > 0;
    }

    /** Whether the node waited for a source, unlike that of {@code supplyAsync}. */
    static boolean isDependent(Object node) {
        return FUTURES.get(node.getClass()) > 1;
    }

    /** The node's own future and then its sources, or nothing if they are unknown. Ask before the node runs. */
    static List<CompletableFuture<?>> futuresOf(Object node) {
        return TRUSTED ? REUSED.get().inspect(node) : List.of();
    }

    private List<CompletableFuture<?>> inspect(Object node) {
        root = node;
        expected = FUTURES.get(node.getClass());
        reachedFunction = false;
        List<CompletableFuture<?>> futures = new ArrayList<>(expected);
        found = futures;
        try {
            try {
                writeObject(node);
            } catch (Stop enough) {
                // The normal end.
            }
            reset();
        } catch (IOException | RuntimeException unexpected) {
            REUSED.remove();
            return List.of();
        } finally {
            root = null;
            found = List.of();
        }
        // A stream shows an object once, and both sources can be one future. Any other shortfall means that a
        // cancellation is clearing the node's fields, so that the first future might be a source.
        boolean oneSourceTwice = expected == 3 && futures.size() == 2 && reachedFunction;
        return futures.size() == expected || oneSourceTwice ? futures : List.of();
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
        if (object == root) {
            return object;
        }
        if (object instanceof CompletableFuture<?> future) {
            found.add(future);
        } else if (object.getClass().getNestHost() != CompletableFuture.class) {
            reachedFunction = true;
        }
        if (reachedFunction || found.size() == expected) {
            throw STOP;
        }
        return null;
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass descriptor) {}

    private static StageInspector open() {
        try {
            return new StageInspector();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean selfTest() {
        List<Runnable> nodes = new ArrayList<>();
        var a = CompletableFuture.completedFuture(1);
        var b = CompletableFuture.completedFuture(2);
        var expected = List.of(
                List.of(CompletableFuture.supplyAsync(() -> 0, nodes::add)),
                List.of(a.thenApplyAsync(value -> value, nodes::add), a),
                List.of(a.thenCombineAsync(b, Integer::sum, nodes::add), a, b));
        boolean works = nodes.stream().map(open()::inspect).toList().equals(expected);
        if (!works) {
            LoggerFactory.getLogger("dev.weir")
                    .warn("On this JDK, Weir cannot see failures of CompletableFuture.supplyAsync(fn, pool) and its"
                            + " stages. Use pool.supplyAsync(fn).");
        }
        return works;
    }

    private static final class Stop extends RuntimeException {

        private static final long serialVersionUID = 1L;

        Stop() {
            super(null, null, false, false);
        }
    }
}
