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

/** The task name that a lasting finding blames, and since when. Another takes its place after leading for three seconds. */
final class Culprit {

    private static final long LEADS_FOR = TimeUnit.SECONDS.toNanos(3);

    private @Nullable String name;
    private @Nullable String rival;
    private long rivalSince;

    /** What the finding gives as its beginning: {@code onset} if it is new, and later the last change of culprit. */
    Instant since(@Nullable Finding current, @Nullable String leader, long onset, long now) {
        if (current == null) {
            blame(leader);
            return Clock.toInstant(onset);
        }
        return isReplacedBy(leader, now) ? Clock.toInstant(rivalSince) : current.since();
    }

    void blame(@Nullable String leader) {
        name = leader;
        rival = null;
    }

    boolean hasRival() {
        return rival != null;
    }

    boolean isReplacedBy(@Nullable String leader, long now) {
        if (leader == null || leader.equals(name)) {
            rival = null;
        } else if (!leader.equals(rival)) {
            rival = leader;
            rivalSince = now;
        } else if (now - rivalSince >= LEADS_FOR) {
            blame(leader);
            return true;
        }
        return false;
    }
}
