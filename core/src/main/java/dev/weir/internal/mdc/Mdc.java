package dev.weir.internal.mdc;

import dev.weir.internal.util.Memory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The current thread's MDC, with null for an empty one. */
public final class Mdc {

    private static final MdcAccess LOGBACK = new LogbackMdc();
    private static final MdcAccess SLF4J = new Slf4jMdc();

    static {
        Memory.preload(CopyOnWriteMap.class, ArrayMap.class, LogStacks.class, Log4jContext.class);
    }

    private Mdc() {}

    /** The entries as they are now. Nobody may change the result, which other callers may be given too. */
    public static @Nullable Map<String, String> capture() {
        return access().capture();
    }

    /** Runs the action with exactly this MDC, which is from {@link #capture}, and gives the thread its own back. */
    public static void runWith(@Nullable Map<String, String> mdc, Runnable action) {
        access().runWith(mdc, action);
    }

    /** Leaves one of the pool's threads with nothing. */
    public static void reset() {
        access().clear();
        LogStacks.clear();
        Log4jContext.clearOwnMap();
    }

    private static MdcAccess access() {
        return LogbackMdc.isInUse() ? LOGBACK : SLF4J;
    }
}
