package dev.weir.internal.worker;

/**
 * Marks the tasks that are scheduled on a pool after {@code windDown}, and all that those submit or schedule on any pool.
 * A shutdown cannot wait for such work to run out, because it may renew itself for ever.
 */
public final class LateWork {

    private volatile boolean abandoned;

    /** From now on, work with this mark can schedule nothing. */
    public void abandon() {
        abandoned = true;
    }

    public boolean isAbandoned() {
        return abandoned;
    }
}
