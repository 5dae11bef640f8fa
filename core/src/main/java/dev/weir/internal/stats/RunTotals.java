package dev.weir.internal.stats;

/** How many tasks have run since the pool was built, and for how long in all. */
public record RunTotals(long count, double nanos) {}
