package dev.weir.internal.task;

import dev.weir.Diagnosis.FailureGroup;
import dev.weir.internal.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one kind, and whether they are flooding. A flood begins with more than {@value #IN_FULL} in one window,
 * and ends after a window with no more than that. Writers lock; readers do not.
 */
final class FailureRun {

    static final int IN_FULL = 25;
    static final long WINDOW = TimeUnit.SECONDS.toNanos(10);

    private static final int MOST_FRAMES = 40;
    private static final int LONGEST_MESSAGE = 1000;

    private final long first;
    private volatile long last;
    private volatile long total;
    private volatile long unlogged;
    private volatile Example example = new Example(null, List.of());
    private long windowStart;
    private long inWindow;
    private boolean floodedBefore;
    private long summarisedAt = -WINDOW;

    FailureRun(long now) {
        first = now;
        last = now;
        windowStart = now;
    }

    /** Counts one more, and tells whether to log it in full. */
    synchronized boolean count(long now) {
        if (now - windowStart >= WINDOW) {
            floodedBefore = inWindow > IN_FULL && now - last < WINDOW;
            windowStart = now;
            inWindow = 0;
        }
        last = now;
        total = total + 1;
        inWindow++;
        if (inWindow <= IN_FULL && !floodedBefore) {
            return true;
        }
        if (unlogged == 0) {
            summarisedAt = Math.max(summarisedAt, now - WINDOW + TimeUnit.SECONDS.toNanos(1));
        }
        unlogged = unlogged + 1;
        return false;
    }

    /** The number to summarise, if a summary is due by {@code time}: a second into a flood, then once a window. */
    synchronized long takeUnlogged(long time, long now) {
        if (unlogged == 0 || time - WINDOW < summarisedAt) {
            return 0;
        }
        long taken = unlogged;
        unlogged = 0;
        summarisedAt = now;
        return taken;
    }

    boolean hasUnlogged() {
        return unlogged > 0;
    }

    long last() {
        return last;
    }

    /** Keeps text only: the exception itself could hold anything alive. */
    void keepExample(@Nullable String message, StackTraceElement[] stack) {
        example = new Example(
                message == null ? null : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)),
                Arrays.stream(stack).limit(MOST_FRAMES).toList());
    }

    FailureGroup describe(String taskName, String exception) {
        Example latest = example;
        return new FailureGroup(
                taskName,
                exception,
                total,
                Clock.toInstant(first),
                Clock.toInstant(last),
                latest.message,
                latest.stack);
    }

    private record Example(@Nullable String message, List<StackTraceElement> stack) {}
}
