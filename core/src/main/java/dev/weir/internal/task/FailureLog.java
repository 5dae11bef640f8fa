package dev.weir.internal.task;

import dev.weir.Diagnosis.FailureGroup;
import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.internal.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A pool's log. Like failures are logged in full until they flood, and then summarised. Nothing here throws: a logger or
 * an exception that misbehaves must not cost a task its future.
 */
public final class FailureLog {

    private static final int MOST_GROUPS = 200;

    private final String pool;
    private final Logger logger;
    private final LongSupplier clock;
    private final Map<Kind, FailureRun> runs = new ConcurrentHashMap<>();

    public FailureLog(String pool, Logger logger, LongSupplier clock) {
        this.pool = pool;
        this.logger = logger;
        this.clock = clock;
    }

    public void taskFailed(String taskName, Context context, Throwable failure) {
        report(taskName, true, context, failure);
    }

    /** For a task that never ran. It is logged as a failure is, since its submitter may never look at its future. */
    void taskDropped(String taskName, Outcome outcome, Context context, Throwable reason) {
        write(log -> {
            var kind = new Kind(taskName, false, null, null, outcome);
            if (run(kind).count(clock.getAsLong())) {
                context.mdcOnly()
                        .run(() -> log.error(
                                "Pool '{}': {} was {}", pool, kind.subject(), PoolSetting.spell(outcome), reason));
                forgetStalest();
            }
        });
    }

    /** For a failure in what surrounds tasks, such as a listener or the thread factory. */
    public void troubleWith(String culprit, Throwable failure) {
        report(culprit, false, Context.EMPTY, failure);
    }

    /** Warns of something that may happen again and again at one line of code. */
    public void warnAt(String subject, @Nullable StackTraceElement site, String message) {
        write(log -> {
            if (run(new Kind(subject, false, null, site, null)).count(clock.getAsLong())) {
                log.warn("Pool '{}': {}", pool, message);
                forgetStalest();
            }
        });
    }

    public void error(String message) {
        write(log -> log.error("Pool '{}': {}", pool, message));
    }

    public void warn(String message) {
        write(log -> log.warn("Pool '{}': {}", pool, message));
    }

    public void info(String message) {
        write(log -> log.info("Pool '{}': {}", pool, message));
    }

    private void report(String name, boolean isTask, Context context, Throwable failure) {
        write(log -> {
            StackTraceElement[] stack = failure.getStackTrace();
            var kind = new Kind(name, isTask, failure.getClass().getName(), stack.length == 0 ? null : stack[0], null);
            FailureRun run = run(kind);
            if (run.count(clock.getAsLong())) {
                context.withMdc(() -> log.error("Pool '{}': {} failed", pool, kind.subject(), failure));
                run.keepExample(failure.getMessage(), stack);
                forgetStalest();
            }
        });
    }

    private FailureRun run(Kind kind) {
        return runs.computeIfAbsent(kind, key -> new FailureRun(clock.getAsLong()));
    }

    private void forgetStalest() {
        if (runs.size() > MOST_GROUPS) {
            runs.entrySet().stream()
                    .min(Comparator.comparingLong(entry -> entry.getValue().last()))
                    .filter(stalest -> runs.remove(stalest.getKey(), stalest.getValue()))
                    .ifPresent(stalest -> summarise(stalest.getKey(), stalest.getValue(), Clock.NEVER));
        }
    }

    /** Logs the summaries that are due by {@code time}. */
    public void summarise(long time) {
        runs.forEach((kind, run) -> summarise(kind, run, time));
    }

    /** Whether a summary is still to come. */
    public boolean hasUnlogged() {
        return !runs.isEmpty() && runs.values().stream().anyMatch(FailureRun::hasUnlogged);
    }

    private void summarise(Kind kind, FailureRun run, long time) {
        long unlogged = run.takeUnlogged(time, clock.getAsLong());
        Object site = kind.site() == null ? "an unknown place" : kind.site();
        Outcome drop = kind.drop();
        if (unlogged > 0 && drop != null) {
            write(log -> log.error(
                    "Pool '{}': {} was {} {} more times", pool, kind.subject(), PoolSetting.spell(drop), unlogged));
        } else if (unlogged > 0 && kind.exception() == null) {
            warn(kind.subject() + " happened " + unlogged + " more times at " + site);
        } else if (unlogged > 0) {
            write(log -> log.error(
                    "Pool '{}': {} failed {} more times with {} at {}",
                    pool,
                    kind.subject(),
                    unlogged,
                    kind.exception(),
                    site));
        }
    }

    public List<FailureGroup> groups() {
        return runs.entrySet().stream()
                .filter(entry -> entry.getKey().isTask())
                .map(entry -> entry.getValue()
                        .describe(
                                entry.getKey().name(),
                                String.valueOf(entry.getKey().exception())))
                .sorted(Comparator.comparing(FailureGroup::last).reversed())
                .toList();
    }

    @SuppressWarnings("SystemOut")
    private void write(Consumer<Logger> entry) {
        try {
            entry.accept(logger);
        } catch (Throwable broken) {
            System.err.println("Pool '" + pool + "' could not write to its log: " + broken.getClass());
        }
    }

    private record Kind(
            String name,
            boolean isTask,
            @Nullable String exception,
            @Nullable StackTraceElement site,
            @Nullable Outcome drop) {

        String subject() {
            return isTask || drop != null ? "task '" + name + "'" : name;
        }
    }
}
