package dev.weir.internal.stats;

/** How many tasks have run since the pool was built, and for how long in all. */
public record RunTotals(long count, double nanos) {

    public static final RunTotals NONE = new RunTotals(0, 0);

    RunTotals plus(RunTotals other) {
        return new RunTotals(count + other.count, nanos + other.nanos);
    }
}
