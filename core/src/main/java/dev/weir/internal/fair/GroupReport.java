package dev.weir.internal.fair;

import dev.weir.Diagnosis;
import dev.weir.Priority;
import dev.weir.internal.snapshot.DiagnosisValues.GroupValues;
import dev.weir.internal.worker.GroupKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A flow's numbers, copied under the scheduler's lock. Its key becomes text afterwards, since that is user code. */
record GroupReport(GroupKey key, Priority priority, int running, int waiting, long meanWait, long rejected) {

    private static final int MAX_REPORTED = 10;
    private static final int MAX_SCANNED = 2000;

    /** Among very many groups it looks at a sample, and at those whose tasks have waited longest. */
    static List<GroupReport> heaviest(FairScheduler scheduler) {
        if (!scheduler.flows.rules().hasGroups()) {
            return List.of();
        }
        return Stream.concat(
                        scheduler.queued.stream().limit(MAX_SCANNED).map(entry -> entry.queue.flow),
                        scheduler.flows.all().limit(MAX_SCANNED))
                .distinct()
                .sorted(Comparator.comparingInt((Flow flow) -> flow.held).reversed())
                .limit(MAX_REPORTED)
                .map(flow -> new GroupReport(
                        flow.group,
                        flow.priority,
                        flow.running,
                        flow.held - flow.running,
                        (long) flow.meanWait,
                        flow.rejected))
                .toList();
    }

    Diagnosis.Group describe() {
        return new GroupValues(
                key.text(), key.mdcKey, priority, running, waiting, Duration.ofNanos(meanWait), rejected);
    }
}
