package dev.weir.internal.schedule;

import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** When a periodic task is next due. It is asked as a run ends. */
@FunctionalInterface
public interface Trigger {

    /** There is no next run. */
    long END = 0;

    long next(long lastDue);

    static Trigger fixedRate(long period) {
        requirePositive(period);
        return lastDue -> Clock.after(lastDue, period);
    }

    static Trigger fixedDelay(long period) {
        requirePositive(period);
        return lastDue -> Clock.after(Clock.now(), period);
    }

    static Trigger asking(Supplier<@Nullable Duration> nextDelay) {
        Objects.requireNonNull(nextDelay, "nextDelay");
        return lastDue -> {
            Duration delay = nextDelay.get();
            return delay == null ? END : Clock.after(Clock.now(), TimeUnit.NANOSECONDS.convert(delay));
        };
    }

    private static void requirePositive(long period) {
        if (period <= 0) {
            throw new IllegalArgumentException("The period is " + period + " ns, but must be above 0");
        }
    }
}
