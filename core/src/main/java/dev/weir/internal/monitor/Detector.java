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

/** Looks for the cause of one kind of finding. It is given the time, and called by one thread at a time. */
interface Detector {

    /** For a cause that comes and goes with the load. */
    long LONG_HOLD = TimeUnit.SECONDS.toNanos(10);

    long SHORT_HOLD = TimeUnit.SECONDS.toNanos(3);

    /**
     * The finding as it now stands, or null if its cause is not there now.
     *
     * @param watchedSince when the process last resumed from a pause; time before that is no fault of the pool's
     */
    @Nullable
    Finding check(long now, long watchedSince, @Nullable Finding current);

    /** For how long the finding stays after its cause has gone. See {@link Alarm}. */
    default long hold() {
        return 0;
    }
}
