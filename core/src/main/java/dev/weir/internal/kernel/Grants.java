package dev.weir.internal.kernel;

import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.task.Call;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Gives free permits to the calls that are next in the queue.
 *
 * <p>No call is stranded, because each of these steps is followed by a {@link #dispatch}, so the last of them sees all the others: queueing a
 * call, freeing a permit, taking or withdrawing an item that a call may be behind, and waking up with a permit. A worker that frees its
 * permit looks at the queue again itself.
 */
final class Grants {

    /** What a call runs when it is through with a permit. */
    final Runnable release = this::release;

    private final TaskQueue queue;
    private final Permits permits;
    private final IntSupplier limit;
    private final BooleanSupplier highRate;
    private final Runnable findWorker;

    /** The callers that have been granted a permit, and do not know it yet. */
    private final AtomicInteger waking = new AtomicInteger();

    /** {@code findWorker} is run when a permit is free and no call is next. */
    Grants(TaskQueue queue, Permits permits, IntSupplier limit, BooleanSupplier highRate, Runnable findWorker) {
        this.queue = queue;
        this.permits = permits;
        this.limit = limit;
        this.highRate = highRate;
        this.findWorker = findWorker;
    }

    /** Whether a call may take a free permit without joining the queue. */
    boolean mayGoFirst() {
        return !queue.isScheduled() && (queue.isEmpty() || letsRunningThreadsGoFirst()) && !queue.isPaused();
    }

    /** Puts the free permits to use. */
    void dispatch() {
        while (!queue.isEmpty() && permits.held() < limit.getAsInt()) {
            if (!(permits.hasWaitingCalls() && queue.peek() instanceof Call call)) {
                findWorker.run();
                return;
            }
            if (letsRunningThreadsGoFirst()) {
                return;
            }
            // Somebody may fail to get the permit that we hold for a moment, so the loop looks again on their behalf.
            if (permits.tryAcquire(limit.getAsInt())) {
                grantIfNext(call);
            }
        }
    }

    private void grantIfNext(Call call) {
        boolean granted = false;
        try {
            granted = queue.pollIfNext(call) && tryGrant(call, release);
        } finally {
            if (!granted) {
                permits.release();
            }
        }
    }

    /** As {@link Call#tryGrant}. Follow a false answer with another look at the queue. */
    boolean tryGrant(Call call, Runnable giveBack) {
        waking.incrementAndGet();
        boolean granted = call.tryGrant(giveBack);
        if (!granted) {
            waking.decrementAndGet();
        }
        return granted;
    }

    /** For a caller that has found that it was granted a permit. */
    void noteAwake() {
        waking.decrementAndGet();
        dispatch();
    }

    /**
     * Waking a thread takes far longer than a tiny call. If each freed permit went to a sleeping caller, every call would soon have to sleep.
     * So at a high rate the queue is served one caller at a time, and while that one wakes, new calls may take the other permits.
     */
    private boolean letsRunningThreadsGoFirst() {
        return waking.get() > 0 && highRate.getAsBoolean() && !queue.isScheduled();
    }

    private void release() {
        permits.release();
        dispatch();
    }
}
