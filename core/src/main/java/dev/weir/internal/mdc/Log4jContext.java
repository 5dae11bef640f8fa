package dev.weir.internal.mdc;

import dev.weir.internal.util.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Log4j's {@code ThreadContext}, which is reached by name. Without Log4j and a provider for it, it is always empty. */
final class Log4jContext {

    private static final @Nullable Class<?> TYPE = find();

    private static final MethodHandle GET_DEPTH = method(int.class, "getDepth");
    private static final MethodHandle CLONE_STACK = method(Collection.class, "cloneStack");
    private static final MethodHandle PUSH = method(void.class, "push", String.class);
    private static final MethodHandle CLEAR_STACK = method(void.class, "clearStack");
    private static final MethodHandle IS_EMPTY = method(boolean.class, "isEmpty");
    private static final MethodHandle CLEAR_MAP = method(void.class, "clearMap");

    /** A bridge in either direction makes Log4j's map and the MDC one, as in Spring Boot. */
    private static final boolean HAS_OWN_MAP = TYPE != null && !seesMdc();

    private Log4jContext() {}

    /** A copy, from the bottom up. */
    @SuppressWarnings("unchecked")
    static List<String> stack() {
        try {
            return (int) GET_DEPTH.invokeExact() == 0
                    ? List.of()
                    : ((Collection<String>) CLONE_STACK.invokeExact()).stream().toList();
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
    }

    static void pushAll(List<String> messages) {
        try {
            for (int i = 0; i < messages.size(); i++) {
                PUSH.invokeExact(messages.get(i));
            }
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
    }

    /** Looks first, since clearing removes a thread-local, which is slow. */
    static void clearStack() {
        try {
            if ((int) GET_DEPTH.invokeExact() > 0) {
                CLEAR_STACK.invokeExact();
            }
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
    }

    static void clearOwnMap() {
        try {
            if (HAS_OWN_MAP && !(boolean) IS_EMPTY.invokeExact()) {
                CLEAR_MAP.invokeExact();
            }
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
    }

    private static boolean seesMdc() {
        String key = Log4jContext.class.getName();
        try (MDC.MDCCloseable ignored = MDC.putCloseable(key, key)) {
            return key.equals((String) method(String.class, "get", String.class).invokeExact(key));
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
    }

    /** Many libraries bring Log4j's API alone. It prints an error if it is started with no provider. */
    private static @Nullable Class<?> find() {
        try {
            Class<?> type =
                    Class.forName("org.apache.logging.log4j.ThreadContext", false, Log4jContext.class.getClassLoader());
            ClassLoader loader = Objects.requireNonNullElse(type.getClassLoader(), ClassLoader.getSystemClassLoader());
            return loader.getResource("META-INF/services/org.apache.logging.log4j.spi.Provider") == null ? null : type;
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static MethodHandle method(Class<?> result, String name, Class<?>... parameters) {
        MethodType type = MethodType.methodType(result, parameters);
        try {
            return TYPE == null
                    ? MethodHandles.empty(type)
                    : MethodHandles.publicLookup()
                            .unreflect(TYPE.getMethod(name, parameters))
                            .asType(type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Weir does not know this version of Log4j", e);
        }
    }
}
