package dev.weir.internal.mdc;

import dev.weir.internal.util.Fields;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.slf4j.spi.MDCAdapter;

/**
 * Copies the MDC once for each change, and not twice for each task.
 *
 * <p>Logback keeps two maps for each thread: the entries, and a read-only snapshot that it drops whenever those change. So a
 * snapshot that is still there can be shared. A task gets it as its own, behind a {@link CopyOnWriteMap} for the entries. The
 * two fields are no contract, so all this is tried once, on an adapter of our own, before it is trusted.
 */
final class LogbackMdc implements MdcAccess {

    private static final String ADAPTER = "ch.qos.logback.classic.util.LogbackMDCAdapter";
    private static final String ENTRIES_FIELD = "readWriteThreadLocalMap";
    private static final String SNAPSHOT_FIELD = "readOnlyThreadLocalMap";

    private static final MDCAdapter BOUND = MDC.getMDCAdapter();
    private static final boolean TRUSTED = behavesAsExpected(BOUND.getClass());

    private static final ThreadLocal<@Nullable Map<String, String>> ENTRIES = field(BOUND, ENTRIES_FIELD);
    private static final ThreadLocal<@Nullable Map<String, String>> SNAPSHOT = field(BOUND, SNAPSHOT_FIELD);

    /** An application can replace the adapter at any time, as is common with transmittable thread-locals. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isInUse() {
        return TRUSTED && MDC.getMDCAdapter() == BOUND;
    }

    @Override
    public @Nullable Map<String, String> capture() {
        Map<String, String> entries = ENTRIES.get();
        if (entries instanceof CopyOnWriteMap shared && shared.original() != null) {
            return shared.original();
        }
        if (entries == null || entries.isEmpty()) {
            return null;
        }
        Map<String, String> snapshot = SNAPSHOT.get();
        if (snapshot == null) {
            snapshot = new ArrayMap(entries);
            SNAPSHOT.set(snapshot);
        }
        return snapshot;
    }

    @Override
    public void runWith(@Nullable Map<String, String> mdc, Runnable action) {
        Map<String, String> own = ENTRIES.get();
        if (own != null || mdc != null) {
            ENTRIES.set(mdc == null ? null : new CopyOnWriteMap(mdc));
            SNAPSHOT.set(mdc);
        }
        try {
            action.run();
        } finally {
            if (mdc != null || own != null || ENTRIES.get() != null) {
                ENTRIES.set(own);
                SNAPSHOT.set(null); // Logback makes another when it needs one.
            }
        }
    }

    @Override
    public void clear() {
        if (ENTRIES.get() != null) {
            ENTRIES.set(null);
            SNAPSHOT.set(null);
        }
    }

    private static boolean behavesAsExpected(Class<?> type) {
        if (!type.getName().equals(ADAPTER)) {
            return false;
        }
        MDCAdapter adapter;
        try {
            adapter = (MDCAdapter) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            return false;
        }
        var snapshot = field(adapter, SNAPSHOT_FIELD);
        Map<String, String> given = Map.of("a", "1");
        field(adapter, ENTRIES_FIELD).set(new CopyOnWriteMap(given));
        return "1".equals(adapter.get("a"))
                && Stream.<Runnable>of(
                                () -> adapter.put("b", "2"),
                                () -> adapter.remove("b"),
                                () -> adapter.setContextMap(given),
                                adapter::clear)
                        .allMatch(change -> {
                            snapshot.set(given);
                            change.run();
                            return snapshot.get() == null;
                        });
    }

    /** A placeholder if there is no such field, which then fails the trial. */
    @SuppressWarnings("unchecked")
    private static ThreadLocal<@Nullable Map<String, String>> field(MDCAdapter adapter, String name) {
        Object found =
                Fields.find(adapter, field -> field.getName().equals(name) && field.getType() == ThreadLocal.class);
        return found == null ? new ThreadLocal<>() : (ThreadLocal<@Nullable Map<String, String>>) found;
    }
}
