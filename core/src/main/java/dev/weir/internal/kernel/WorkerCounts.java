package dev.weir.internal.kernel;

import dev.weir.internal.worker.WorkerState;
import java.util.AbstractCollection;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The pool's workers, and what they are doing. A worker is counted from before its thread starts until it retires.
 */
final class WorkerCounts {

    final AtomicInteger size = new AtomicInteger();
    final AtomicInteger largest = new AtomicInteger();
    final Permits permits = new Permits();

    /** Those that announced callbacks before they freed their slot. They do so only while the pool can grow. */
    final AtomicInteger announcedCallbacks = new AtomicInteger();

    /** Those that the timer has found held up. This covers a later resize, or a callback added at the last moment. */
    volatile int heldUp;

    /** The workers that have a thread, and any compensation threads. */
    final Set<WorkerState> states = ConcurrentHashMap.newKeySet();

    /** Those of the threads that are running a call, and some that {@link BareCalls} keeps for later ones. */
    final Set<WorkerState> callers = ConcurrentHashMap.newKeySet();

    /** The workers and the running callers, read-only. */
    final Collection<WorkerState> everyone = new AbstractCollection<>() {
        @Override
        public Stream<WorkerState> stream() {
            return Stream.concat(states.stream(), callers.stream().filter(WorkerState::isActive));
        }

        @Override
        public Iterator<WorkerState> iterator() {
            return stream().iterator();
        }

        @Override
        public int size() {
            return states.size() + permits.runningCalls();
        }
    };

    int inCallbacks() {
        return Math.max(announcedCallbacks.get(), heldUp);
    }

    /** Takes the calling worker off the count, if more than {@code keep} are on it. */
    boolean tryRetire(int keep) {
        for (int workers = size.get(); workers > keep; workers = size.get()) {
            if (size.compareAndSet(workers, workers - 1)) {
                return true;
            }
        }
        return false;
    }

    void noteSize(int threads) {
        for (int seen = largest.get(); seen < threads; seen = largest.get()) {
            largest.compareAndSet(seen, threads);
        }
    }
}
