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

/**
 * The rule for raising once. A finding stays until its cause has been gone for the detector's hold. If it is raised a third
 * time in short succession even so, it stays for twice the last gap, so a cause with any rhythm ends up as one finding.
 */
final class Alarm {

    static final long SUCCESSION = TimeUnit.MINUTES.toNanos(10);

    private final Detector detector;
    private @Nullable Finding finding;
    private long seenAt = -SUCCESSION;
    private int timesRaised;
    private long hold;

    Alarm(Detector detector) {
        this.detector = detector;
    }

    @Nullable
    Finding update(long now, long watchedSince) {
        Finding seen = detector.check(now, watchedSince, finding);
        long gap = now - seenAt;
        if (seen != null && finding == null) {
            timesRaised = gap < SUCCESSION ? timesRaised + 1 : 1;
            hold = detector.hold() > 0 && timesRaised >= 3 ? 2 * gap : detector.hold();
        }
        if (seen != null) {
            seenAt = now;
            finding = seen;
        } else if (gap >= hold) {
            finding = null;
        }
        return finding;
    }
}
