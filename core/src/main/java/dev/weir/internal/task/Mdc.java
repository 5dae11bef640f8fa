package dev.weir.internal.task;

import java.lang.reflect.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** The current thread's MDC, with null for an empty one. */
final class Mdc {

    /** Where the adapter keeps what {@code MDC.pushByKey} adds, if it does. SLF4J has no way to list or clear that. */
    private static final @Nullable ThreadLocal<?> STACKS = findStacks(MDC.getMDCAdapter());

    private Mdc() {}

    static @Nullable Map<String, String> copy() {
        Map<String, String> mdc = MDC.getCopyOfContextMap();
        return mdc == null || mdc.isEmpty() ? null : mdc;
    }

    static void set(@Nullable Map<String, String> mdc) {
        if (mdc != null) {
            MDC.setContextMap(mdc);
        } else if (MDC.getCopyOfContextMap() != null) { // Clearing removes thread-locals, which is slow.
            MDC.clear();
        }
    }

    /** Leaves one of the pool's threads with nothing. */
    static void reset() {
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
