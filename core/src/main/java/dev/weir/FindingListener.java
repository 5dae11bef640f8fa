package dev.weir;

/** Told of findings in order, one at a time, on a thread that runs no task. What it throws is logged. */
@FunctionalInterface
public interface FindingListener {

    void raised(Finding finding);

    default void cleared(Finding finding) {}
}
