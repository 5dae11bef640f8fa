package dev.weir.internal.log;

import dev.weir.Diagnosis.FailureGroup;
import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/**
 * A pool's log. Like failures are logged in full until there are too many, and then summarised. Nothing here throws: a
 * logger or an exception that misbehaves, or a full heap, must not cost a task its future.
 */
public final class FailureLog {

    private static final int MAX_GROUPS = 200;

    static {
        Memory.preload(FailureCounter.class, Mdc.class, MdcValues.class);
    }

    private final String pool;
    private final Logger logger;
    private final LongSupplier clock;
    private final Map<Kind, FailureCounter> counters = new ConcurrentHashMap<>();

    private volatile MdcKeys mdcKeys = MdcKeys.NONE;

    public FailureLog(String pool, Logger logger, LongSupplier clock) {
        this.pool = pool;
        this.logger = logger;
        this.clock = clock;
    }

    public void reportMdcKeys(MdcKeys keys) {
        mdcKeys = keys;
    }

    public MdcKeys mdcKeys() {
        return mdcKeys;
    }

    /** The submitter's MDC goes on top of the thread's, which may hold a trace that began in the task. */
    public void taskFailed(String taskName, @Nullable Map<String, String> mdc, Throwable failure) {
        report(taskName, true, mdc, failure);
    }

    public void taskFailedAsExpected(String taskName, @Nullable Map<String, String> mdc, Throwable failure) {
        try {
            if (logger.isDebugEnabled()) {
                withMdcOnTop(
                        mdc, () -> logger.debug("Pool '{}': task '{}' failed as expected", pool, taskName, failure));
            }
        } catch (Throwable broken) {
            lastResort(broken);
        }
    }

    /** Keeps the failure for {@link #groups}, and logs nothing. */
    public void callFailed(String taskName, @Nullable Map<String, String> mdc, Throwable failure) {
        try {
            StackTraceElement[] stack = failure.getStackTrace();
            long now = clock.getAsLong();
            FailureCounter counter = counterOf(Kind.of(taskName, true, failure, stack), now);
            counter.countWithoutLog(now, mdcKeys.select(mdc));
            counter.keepExample(failure.getMessage(), stack);
        } catch (Throwable broken) {
            lastResort(broken);
        }
    }

    private static void withMdcOnTop(@Nullable Map<String, String> mdc, Runnable logging) {
        Mdc.runWith(Mdc.capture(), () -> {
            Objects.requireNonNullElse(mdc, Map.<String, String>of()).forEach(MDC::put);
            logging.run();
        });
    }

    /** For a failure in what surrounds tasks, such as a listener or the thread factory. */
    public void hookFailed(String hook, Throwable failure) {
        report(hook, false, null, failure);
    }

    private void report(String name, boolean isTask, @Nullable Map<String, String> mdc, Throwable failure) {
        try {
            StackTraceElement[] stack = failure.getStackTrace();
            var kind = Kind.of(name, isTask, failure, stack);
            FailureCounter counter = countForLog(kind, mdc);
            if (counter != null) {
                withMdcOnTop(mdc, () -> logger.error("Pool '{}': {} failed", pool, kind.subject(), failure));
                counter.keepExample(failure.getMessage(), stack);
            }
        } catch (Throwable broken) {
            lastResort(broken);
        }
    }

    /** For a task that never ran. It is logged as a failure is, since its submitter may never look at its future. */
    public void taskDropped(String taskName, Outcome outcome, @Nullable Map<String, String> mdc, Throwable reason) {
        try {
            var kind = new Kind(taskName, false, null, null, outcome);
            if (countForLog(kind, mdc) != null) {
                Mdc.runWith(
                        mdc,
                        () -> logger.error(
                                "Pool '{}': {} was {}", pool, kind.subject(), PoolSetting.spell(outcome), reason));
            }
        } catch (Throwable broken) {
            lastResort(broken);
        }
    }

    /** Warns of something that may happen again and again at one line of code. */
    public void warnAt(String subject, @Nullable StackTraceElement site, String message) {
        if (countForLog(new Kind(subject, false, null, site, null), null) != null) {
            write(Level.WARN, message);
        }
    }

    public void write(Level level, String message) {
        try {
            logger.atLevel(level).log("Pool '{}': {}", pool, message);
        } catch (Throwable broken) {
            lastResort(broken);
        }
    }

    /** Counts one more of this kind, and returns its counter if it is to be logged in full. */
    private @Nullable FailureCounter countForLog(Kind kind, @Nullable Map<String, String> mdc) {
        long now = clock.getAsLong();
        FailureCounter counter = counterOf(kind, now);
        return counter.count(now, mdcKeys.select(mdc)) ? counter : null;
    }

    private FailureCounter counterOf(Kind kind, long now) {
        FailureCounter counter = counters.computeIfAbsent(kind, key -> new FailureCounter(now));
        if (counters.size() > MAX_GROUPS) {
            counters.entrySet().stream()
                    .filter(entry -> !entry.getKey().equals(kind))
                    .min(Comparator.comparingLong(entry -> entry.getValue().last()))
                    .filter(stalest -> counters.remove(stalest.getKey(), stalest.getValue()))
                    .ifPresent(stalest -> summarise(stalest.getKey(), stalest.getValue(), Clock.NEVER));
        }
        return counter;
    }

    /** Logs the summaries that are due by {@code time}. */
    public void summarise(long time) {
        counters.forEach((kind, counter) -> summarise(kind, counter, time));
    }

    /** Whether a summary is still to come. */
    public boolean hasUnlogged() {
        return !counters.isEmpty() && counters.values().stream().anyMatch(FailureCounter::hasUnlogged);
    }

    private void summarise(Kind kind, FailureCounter counter, long time) {
        FailureCounter.Summary unlogged = counter.takeUnlogged(time, clock.getAsLong());
        if (unlogged == null) {
            return;
        }
        String times = " " + unlogged.count() + " more times";
        String values = unlogged.values().describe();
        String where = " at " + Objects.requireNonNullElse(kind.site(), "an unknown place");
        Outcome drop = kind.drop();
        if (drop != null) {
            write(Level.ERROR, kind.subject() + " was " + PoolSetting.spell(drop) + times + values);
        } else if (kind.exception() != null) {
            write(Level.ERROR, kind.subject() + " failed" + times + " with " + kind.exception() + where + values);
        } else {
            write(Level.WARN, kind.subject() + " happened" + times + where);
        }
    }

    public List<FailureGroup> groups() {
        return counters.entrySet().stream()
                .filter(entry -> entry.getKey().isTask())
                .map(entry -> entry.getValue()
                        .describe(
                                entry.getKey().name(),
                                String.valueOf(entry.getKey().exception())))
                .sorted(Comparator.comparing(FailureGroup::last).reversed())
                .toList();
    }

    @SuppressWarnings("SystemOut")
    private void lastResort(Throwable broken) {
        try {
            System.err.println("Pool '" + pool + "' could not write to its log: " + broken.getClass());
        } catch (OutOfMemoryError e) {
            // Nothing is left to try.
        }
    }

    private record Kind(
            String name,
            boolean isTask,
            @Nullable String exception,
            @Nullable StackTraceElement site,
            @Nullable Outcome drop) {

        static Kind of(String name, boolean isTask, Throwable failure, StackTraceElement[] stack) {
            return new Kind(name, isTask, failure.getClass().getName(), stack.length == 0 ? null : stack[0], null);
        }

        String subject() {
            return isTask || drop != null ? "task '" + name + "'" : name;
        }
    }
}
