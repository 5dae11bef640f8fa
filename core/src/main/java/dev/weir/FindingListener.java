package dev.weir;

/**
 * Notified of findings in order, one at a time, on a background thread of the pool. What it throws is logged. While it
 * blocks, up to 1,000 events wait for it, and nothing else does.
 */
@FunctionalInterface
public interface FindingListener {

    /**
     * Called when something has gone wrong.
     *
     * @param finding as it was when first seen
     */
    void raised(Finding finding);

    /**
     * Called when the cause is gone.
     *
     * @param finding as it was when last seen
     */
    default void cleared(Finding finding) {}
}
