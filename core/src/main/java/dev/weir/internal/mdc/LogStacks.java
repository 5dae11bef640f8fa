package dev.weir.internal.mdc;

import dev.weir.internal.util.Fields;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * The stacks that logging libraries keep for each thread, beside the MDC: SLF4J's, of {@code MDC.pushByKey}, and Log4j's.
 * They are not carried, and nothing that a task pushes may outlast it.
 */
public final class LogStacks {

    /** Where the adapter keeps SLF4J's, if it does. The API has no way to list or clear them. */
    private static final @Nullable ThreadLocal<@Nullable Map<String, Deque<String>>> KEYED =
            findKeyed(MDC.getMDCAdapter());

    private LogStacks() {}

    /** Runs the work with empty stacks, and gives the thread its own back. */
    public static void runHidden(Runnable work) {
        run(true, work);
    }

    /** Runs the work with the thread's stacks, and undoes what it pushes or pops. */
    public static void runAndRestore(Runnable work) {
        run(false, work);
    }

    static void clear() {
        if (KEYED != null && KEYED.get() != null) {
            KEYED.remove();
        }
        Log4jContext.clearStack();
    }

    private static void run(boolean hidden, Runnable work) {
        Map<String, Deque<String>> keyed = KEYED == null ? null : KEYED.get();
        List<String> log4j = Log4jContext.stack();
        if (hidden && (keyed != null || !log4j.isEmpty())) {
            clear();
        } else if (KEYED != null && keyed != null) {
            Map<String, Deque<String>> copy = new HashMap<>(keyed);
            copy.replaceAll((key, stack) -> new ArrayDeque<>(stack));
            KEYED.set(copy);
        }
        try {
            work.run();
        } finally {
            clear();
            if (KEYED != null && keyed != null) {
                KEYED.set(keyed);
            }
            Log4jContext.pushAll(log4j);
        }
    }

    /** Logback, Log4j and SLF4J's own adapters each hold a class of this name, with one thread-local in it. */
    @SuppressWarnings("unchecked")
    private static @Nullable ThreadLocal<@Nullable Map<String, Deque<String>>> findKeyed(Object adapter) {
        Object stacks =
                Fields.find(adapter, field -> field.getType().getSimpleName().equals("ThreadLocalMapOfStacks"));
        return stacks == null
                ? null
                : (ThreadLocal<@Nullable Map<String, Deque<String>>>)
                        Fields.find(stacks, field -> field.getType() == ThreadLocal.class);
    }
}
