package dev.weir.internal.monitor;

import java.util.concurrent.TimeUnit;

/** Tells whether most of the latest runs of one task name have failed. It is given the time and the totals. */
final class FailureShare {

    /** Fewer runs than this prove nothing. */
    private static final int LEAST_RUNS = 10;

    /** How many earlier runs count beside those of the latest reading. */
    private static final int MEMORY = 20;

    /** A name that has not failed for this long, and for three of its usual gaps, is no longer being run. */
    private static final long QUIET = TimeUnit.SECONDS.toNanos(30);

    private static final long LONGEST_QUIET = TimeUnit.HOURS.toNanos(1);

    /** A name has recovered once it has not failed for this long, and has succeeded this often meanwhile. */
    private static final long RECOVERY = TimeUnit.SECONDS.toNanos(10);

    private static final int RECOVERY_RUNS = 5;

    // The totals at the last reading.
    private long succeeded;
    private long failed;

    private double recentRuns;
    private double recentFailures;
    private long failedAt;
    private long gap;
    private long runsSinceFailure;
    private boolean failing;

    void update(long now, long succeededNow, long failedNow) {
        long failures = Math.max(0, failedNow - failed); // An expected failure is subtracted just before it is counted.
        long runs = failures + succeededNow - succeeded;
        succeeded = succeededNow;
        failed += failures;
        runsSinceFailure = failures > 0 ? 0 : runsSinceFailure + runs;
        if (failures > 0) {
            gap = failedAt == 0 ? 0 : (now - failedAt) / failures;
            failedAt = now;
        } else if (failing && now - failedAt > quietPeriod()) {
            recentRuns = 0;
            recentFailures = 0;
        }
        double kept = runs > 0 ? Math.min(1, MEMORY / recentRuns) : 1;
        recentRuns = recentRuns * kept + runs;
        recentFailures = recentFailures * kept + failures;
        failing = recentRuns >= LEAST_RUNS && recentFailures > (failing ? 0.25 : 0.5) * recentRuns;
    }

    private long quietPeriod() {
        return runsSinceFailure >= RECOVERY_RUNS ? RECOVERY : Math.max(QUIET, Math.min(LONGEST_QUIET, 3 * gap));
    }

    boolean isFailing() {
        return failing;
    }

    double failures() {
        return recentFailures;
    }

    double runs() {
        return recentRuns;
    }
}
