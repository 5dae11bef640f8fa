package dev.weir;

/** How much thread time tasks get while the pool is busy. The weights are 16, 4 and 1, so no priority starves. */
public enum Priority {
    /** Four times the share of {@link #NORMAL}. */
    HIGH,
    /** That of a task which was given none. */
    NORMAL,
    /** A quarter of the share of {@link #NORMAL}. */
    LOW
}
