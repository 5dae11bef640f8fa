package dev.weir.internal.future;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the future in a task that another library has wrapped. Spring Security, Micrometer and most lambdas hold what they
 * wrap in their one final field of type {@code Runnable}. Without the future, a failure would pass for a success, and a
 * drop would leave its caller waiting.
 */
public final class Wrappers {

    private static final int MAX_DEPTH = 8;

    private static final ClassValue<Optional<Field>> WRAPPED = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            List<Field> fields;
            try {
                fields = Arrays.stream(type.getDeclaredFields())
                        .filter(field -> field.getType() == Runnable.class && !Modifier.isStatic(field.getModifiers()))
                        .toList();
            } catch (LinkageError fieldOfAbsentType) {
                return Optional.empty();
            }
            return fields.stream()
                    .filter(field -> fields.size() == 1 && Modifier.isFinal(field.getModifiers()))
                    .filter(Field::trySetAccessible)
                    .findAny();
        }
    };

    /** Spares the commonest class its lookup. Threads share it without synchronization, and it seldom changes. */
    private static WeakReference<@Nullable Class<?>> lastPlain = new WeakReference<>(null);

    private Wrappers() {}

    /** The task itself if it is a future, or else the future that it wraps, or null. */
    public static @Nullable Future<?> futureIn(Runnable task) {
        return task.getClass() == lastPlain.get() ? null : search(task);
    }

    private static @Nullable Future<?> search(Runnable task) {
        Object layer = task;
        for (int depth = 0; layer != null && depth < MAX_DEPTH; depth++) {
            if (layer instanceof Future<?> future) {
                return future;
            }
            layer = wrappedBy(layer);
        }
        if (ThreadLocalRandom.current().nextInt(1024) == 0
                && WRAPPED.get(task.getClass()).isEmpty()) {
            lastPlain = new WeakReference<>(task.getClass());
        }
        return null;
    }

    private static @Nullable Object wrappedBy(Object wrapper) {
        Optional<Field> field = WRAPPED.get(wrapper.getClass());
        try {
            return field.isEmpty() ? null : field.get().get(wrapper);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
