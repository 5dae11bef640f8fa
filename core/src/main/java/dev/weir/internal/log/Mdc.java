package dev.weir.internal.log;

import java.lang.reflect.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** The current thread's MDC, with null for an empty one. */
public final class Mdc {

    /** Where the adapter keeps what {@code MDC.pushByKey} adds, if it does. SLF4J has no way to list or clear that. */
    private static final @Nullable ThreadLocal<?> STACKS = findStacks(MDC.getMDCAdapter());

    private Mdc() {}

    public static @Nullable Map<String, String> copy() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        return mdc == null || mdc.isEmpty() ? null : mdc;
    }

    public static void set(@Nullable Map<String, String> mdc) {
        if (mdc != null) {
            MDC.setContextMap(mdc);
        } else if (MDC.getCopyOfContextMap() != null) { // Clearing removes thread-locals, which is slow.
            MDC.clear();
        }
    }

    /** Runs the action with exactly this MDC. */
    public static void runWith(@Nullable Map<String, String> mdc, Runnable action) {
        Map<String, String> own = copy();
        if (own != null || mdc != null) {
            set(mdc);
        }
        try {
            action.run();
        } finally {
            if (own == null && mdc != null) {
                MDC.clear(); // Looking first would copy the map.
            } else {
                set(own);
            }
        }
    }

    /** Leaves one of the pool's threads with nothing. */
    public static void reset() {
        set(null);
        if (STACKS != null && STACKS.get() != null) {
            STACKS.remove();
        }
    }

    /** Logback, Log4j and SLF4J's own adapters each hold a class of this name, with one thread-local in it. */
    private static @Nullable ThreadLocal<?> findStacks(Object adapter) {
        Object stacks = fieldOfType(adapter, "ThreadLocalMapOfStacks");
        return stacks == null ? null : (ThreadLocal<?>) fieldOfType(stacks, "ThreadLocal");
    }

    private static @Nullable Object fieldOfType(Object owner, String type) {
        for (Field field : owner.getClass().getDeclaredFields()) {
            if (field.getType().getSimpleName().equals(type) && field.trySetAccessible()) {
                try {
                    return field.get(owner);
                } catch (IllegalAccessException e) {
                    throw new AssertionError(e);
                }
            }
        }
        return null;
    }
}
