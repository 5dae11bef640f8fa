package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.PoolType;
import dev.weir.Diagnosis.Saturation;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.snapshot.SaturationValues;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.WorkerContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether a number keeps growing: it has reached a new peak in four different seconds, and has not stopped doing so. */
final class CountTrend {

    private static final int RISES = 4;
    private static final long BETWEEN_RISES = TimeUnit.SECONDS.toNanos(1);

    private int peak;
    private int rises;
    private long firstAt;
    private long lastAt;

    boolean update(int number, long now) {
        if (2 * number <= peak) {
            peak = number;
            rises = 0;
        } else if (number > peak && (rises == 0 || now - lastAt >= BETWEEN_RISES)) {
            peak = number;
            firstAt = rises++ == 0 ? now : firstAt;
            lastAt = now;
        }
        return rises >= RISES && now - lastAt <= lastAt - firstAt;
    }
}
