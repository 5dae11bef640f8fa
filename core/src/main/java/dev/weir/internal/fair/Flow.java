package dev.weir.internal.fair;

/**
 * The tasks of one group in one {@link Lane}, in order. It exists only while it has some.
 *
 * <p>A flow is <em>heavy</em> while it wants more than the pool can give, and otherwise <em>quiet</em>.
 */
final class Flow extends Account<Flow> {

    final GroupKey group;
    final Lane lane;
    final Chain<Ticket> queue = new Chain<>();

    /** Deferred or queued. */
    int waiting;

    boolean heavy;
    long heavySince;
    long heavyUntil;
    long nanosWhileHeavy;

    /** Whether it waits for its first thread, in the lane's list of such flows. */
    boolean fresh;

    double meanWait;
    long rejected;

    Flow(GroupKey group, Lane lane) {
        super(lane.estimate);
        this.group = group;
        this.lane = lane;
    }

    int held() {
        return waiting + running;
    }
}
