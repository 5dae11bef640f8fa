package dev.weir.internal.log;

import dev.weir.Diagnosis.FailureGroup;
import dev.weir.internal.snapshot.DiagnosisValues.FailureGroupValues;
import dev.weir.internal.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one kind. They are summarised once a window has more than {@value #IN_FULL}, until a window has no
 * more than that. The pool's timer reads it without the lock.
 */
final class FailureCounter {

    static final int IN_FULL = 25;
    static final long WINDOW = TimeUnit.SECONDS.toNanos(10);

    private static final int MAX_FRAMES = 40;
    private static final int LONGEST_MESSAGE = 1000;

    private final long first;
    private volatile long last;
    private volatile long total;
    private volatile long unlogged;
    private volatile Example example = new Example(null, List.of());
    private final MdcValues recentValues = new MdcValues();
    private MdcValues unloggedValues = new MdcValues();
    private long windowStart;
    private long inWindow;
    private boolean lastWindowOverflowed;
    private long summarisedAt = -WINDOW;

    FailureCounter(long now) {
        first = now;
        last = now;
        windowStart = now;
    }

    /** Counts one more, and tells whether to log it in full. */
    synchronized boolean count(long now, Map<String, String> mdc) {
        if (now - windowStart >= WINDOW) {
            lastWindowOverflowed = inWindow > IN_FULL && now - last < WINDOW;
            windowStart = now;
            inWindow = 0;
        }
        countWithoutLog(now, mdc);
        inWindow++;
        if (inWindow <= IN_FULL && !lastWindowOverflowed) {
            return true;
        }
        if (unlogged == 0) {
            summarisedAt = Math.max(summarisedAt, now - WINDOW + TimeUnit.SECONDS.toNanos(1));
        }
        unlogged = unlogged + 1;
        unloggedValues.add(mdc);
        return false;
    }

    synchronized void countWithoutLog(long now, Map<String, String> mdc) {
        recentValues.add(mdc);
        last = now;
        total = total + 1;
    }

    /** What to summarise, if a summary is due by {@code time}: a second after the first unlogged one, then once a window. */
    synchronized @Nullable Summary takeUnlogged(long time, long now) {
        if (unlogged == 0 || time - WINDOW < summarisedAt) {
            return null;
        }
        var taken = new Summary(unlogged, unloggedValues);
        unloggedValues = new MdcValues();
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
                Arrays.stream(stack).limit(MAX_FRAMES).toList());
    }

    synchronized FailureGroup describe(String taskName, String exception) {
        Example latest = example;
        return new FailureGroupValues(
                taskName,
                exception,
                total,
                Clock.toInstant(first),
                Clock.toInstant(last),
                latest.message,
                latest.stack,
                recentValues.toMap());
    }

    record Summary(long count, MdcValues values) {}

    private record Example(@Nullable String message, List<StackTraceElement> stack) {}
}
