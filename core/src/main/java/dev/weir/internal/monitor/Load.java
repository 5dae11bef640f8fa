package dev.weir.internal.monitor;

import dev.weir.Diagnosis.Sizing;
import dev.weir.internal.snapshot.SizingValues;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Running totals of a pool's load. The difference of two is the load in between, from which a size follows.
 *
 * @param samples how often a running task was looked at
 * @param computing how often it was then on a processor or waiting for one
 */
record Load(long nanos, long arrivals, long runs, double runNanos, double cpuNanos, long samples, long computing) {

    private static final double LEAST_SECONDS = 3;
    private static final int LEAST_RUNS = 50;
    private static final double HEADROOM = 1.25;

    Load since(Load earlier) {
        return new Load(
                nanos - earlier.nanos,
                arrivals - earlier.arrivals,
                runs - earlier.runs,
                runNanos - earlier.runNanos,
                cpuNanos - earlier.cpuNanos,
                samples - earlier.samples,
                computing - earlier.computing);
    }

    boolean isSufficient() {
        return nanos / 1e9 >= LEAST_SECONDS && Math.min(runs, arrivals) >= LEAST_RUNS && cpuNanos > 0 && runNanos > 0;
    }

    /** Little's law, with headroom, up to the number of threads that the processors can feed. */
    @Nullable
    Sizing advise(int processors) {
        if (!isSufficient()) {
            return null;
        }
        double rate = arrivals / (nanos / 1e9);
        double run = runNanos / runs / 1e9;
        double share = cpuShare();
        double busy = rate * run;
        int wanted = (int) Math.ceil(busy * HEADROOM);
        int ceiling = (int) Math.max(processors, Math.round(Math.min(processors / share, Integer.MAX_VALUE)));
        int threads = Math.max(1, Math.min(wanted, ceiling));
        String arithmetic = String.format(
                Locale.ROOT,
                "%.1f tasks/s x %.2f ms = %.1f busy threads; x %.2f headroom = %d threads. The limit is %d processors / %.3f"
                        + " CPU share = %d threads. So %d%s.",
                rate,
                run * 1000,
                busy,
                HEADROOM,
                wanted,
                processors,
                share,
                ceiling,
                threads,
                wanted > ceiling ? ", and the processors are the limit" : "");
        return new SizingValues(threads, rate, run, share, arithmetic);
    }

    /**
     * With more threads than processors, run time includes waiting for one, so CPU time alone would make computing tasks
     * look like blocking ones and approve of any size. Samples of the thread state correct this bias, but are too few for small shares.
     */
    private double cpuShare() {
        double measured = Math.min(1, cpuNanos / runNanos);
        double sampled = samples < 10 ? 0 : (double) computing / samples;
        return sampled > 0.5 ? Math.max(measured, sampled) : measured;
    }
}
