package dev.weir.internal.kernel;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts workers to sleep and wakes as few as possible. Sleepers are on a stack, so the busiest threads stay warm and the
 * surplus times out. At most one worker is the <em>searcher</em>, and while there is one, nobody is woken.
 *
 * <p>Why no wake-up is lost. There are three writes, and each is followed by a read of what the others wrote:
 *
 * <ol>
 *   <li>A submitter queues a task, then calls {@link #signal}, which looks for a searcher and a sleeper.
 *   <li>A worker joins the stack, then looks at the queue.
 *   <li>The searcher gives up its role, then looks at the queue.
 * </ol>
 *
 * All are sequentially consistent. Suppose a task is queued, a worker sleeps and nobody searches. Whichever write came
 * last to bring that about, its author then sees all three facts, and wakes the sleeper as the new searcher. A searcher
 * that finds a task passes through step 3 too, so workers wake each other for as long as tasks remain.
 */
final class IdleWorkers {

    private final BooleanSupplier hasWork;
    private final Consumer<BooleanSupplier> linger;
    private final Choice choice;
    private final AtomicBoolean searching = new AtomicBoolean();
    private final Deque<Sleeper> sleepers = new ConcurrentLinkedDeque<>();

    /** {@code linger} may wait briefly for its argument to become true, before a worker that has not searched parks. */
    IdleWorkers(BooleanSupplier hasWork, Consumer<BooleanSupplier> linger, Choice choice) {
        this.linger = linger;
        this.choice = choice;
        this.hasWork = hasWork;
    }

    /** Call after queueing a task. */
    void signal() {
        while (!searching.get() && !sleepers.isEmpty() && tryBecomeSearcher()) {
            Sleeper sleeper = choice.takeFrom(sleepers);
            if (sleeper != null) {
                sleeper.chosen = true; // The role passes to the sleeper.
                LockSupport.unpark(sleeper.thread);
                return;
            }
            // The sleeper left. Another may have come, and seen us as the searcher, so this is step 3.
            searching.set(false);
        }
    }

    boolean tryBecomeSearcher() {
        return !searching.get() && searching.compareAndSet(false, true);
    }

    /** The searcher has found a task, or is leaving. */
    void stopSearching() {
        searching.set(false);
        signalIfWork();
    }

    /**
     * Sleeps until chosen as the searcher, or until the sleeper has no time left.
     *
     * @return whether this thread is now the searcher
     */
    boolean sleep(Sleeper self, boolean isSearcher) {
        self.chosen = false; // Races with nobody: the last sleep ended on seeing it set, or on taking the entry back.
        sleepers.addFirst(self);
        if (isSearcher) {
            searching.set(false);
        }
        signalIfWork(); // Most likely this chooses ourselves.
        if (!isSearcher && !self.chosen) {
            try {
                linger.accept(self);
            } catch (OutOfMemoryError e) {
                // We are on the stack, so we must not leave before we are chosen or have taken our entry back.
            }
        }
        while (!self.chosen) {
            long left = self.nanosLeft.getAsLong();
            // Races with signal for our entry. If it is gone, we are about to be chosen, and made ready.
            if (left <= 0 && sleepers.removeLastOccurrence(self)) {
                return false;
            }
            Thread.interrupted(); // A stray interrupt would make parking spin.
            if (left <= 0 || left == Long.MAX_VALUE) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, left);
            }
        }
        return true;
    }

    /** Has every sleeper ask again how long to stay. Call after changing the answer. */
    void wakeAll() {
        sleepers.forEach(sleeper -> LockSupport.unpark(sleeper.thread));
    }

    private void signalIfWork() {
        if (hasWork.getAsBoolean()) {
            signal();
        }
    }

    /** Which sleeper to wake. The warmest is first. */
    interface Choice {
        <S> @Nullable S takeFrom(Deque<S> sleepers);
    }

    /** The thread that makes it, for all of its sleeps. As a condition, it says whether that thread has been chosen. */
    static final class Sleeper implements BooleanSupplier {

        private final Thread thread = Thread.currentThread();
        private final LongSupplier nanosLeft;
        private volatile boolean chosen;

        Sleeper(LongSupplier nanosLeft) {
            this.nanosLeft = nanosLeft;
        }

        @Override
        public boolean getAsBoolean() {
            return chosen;
        }
    }
}
