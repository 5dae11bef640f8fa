package dev.weir.internal.keyed;

import dev.weir.Outcome;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.DeferringDispatcher;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.Rejections;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pool's keys that have tasks. Each has a {@link SerialQueue}, of which only the head is in the queue or running, so a slow
 * key holds one worker and delays no other key. A key's entry goes with its last task.
 */
public final class KeyedDispatcher implements Backlog {

    static {
        Memory.preload(SerialQueue.class);
    }

    private final Kernel kernel;
    private final Map<Object, SerialQueue> queues = new ConcurrentHashMap<>();

    /** The map compares keys under a lock, so a submitter logs this afterwards. Racing ones may log it twice. */
    private volatile @Nullable Throwable failedComparison;

    public KeyedDispatcher(Kernel kernel) {
        this.kernel = kernel;
    }

    public Dispatcher forKey(Object key) {
        return new Key(key);
    }

    @Override
    public void visit(Predicate<Task> visitor) {
        visitWaiting(task -> !task.isDeferred() || visitor.test(task));
    }

    /** As {@link #visit}, but each list begins with the key's queued task. */
    public void visitWaiting(Predicate<Task> visitor) {
        queues.values().forEach(queue -> queue.visit(visitor));
    }

    /** Also what a queue is filed under, with the key's hash as it was, so that a key which changes still loses its entry. */
    private final class Key extends DeferringDispatcher implements Predicate<Task> {

        private final Object key;
        private final int hash;

        /** Saves looking the key up. A key has one queue that is not closed, so an open one is always the right one. */
        private volatile @Nullable SerialQueue remembered;

        Key(Object key) {
            super(kernel);
            this.key = key;
            this.hash = key.hashCode();
        }

        @Override
        public boolean tryAdmit(Task task) {
            boolean admitted = tryLeadOrJoin(task);
            Throwable failure = failedComparison;
            if (failure != null) {
                failedComparison = null;
                pool().log().hookFailed("the equals method of a key", failure);
            }
            return admitted;
        }

        private boolean tryLeadOrJoin(Task task) {
            SerialQueue queue = currentQueue();
            if (queue == null) {
                var own = new SerialQueue(this, task);
                queue = queues.putIfAbsent(this, own);
                if (queue == null) {
                    return tryLead(own, task);
                }
            }
            if (!tryClaimDeferred(task, 0)) {
                return false;
            }
            join(queue, task);
            // Races with shutdownNow, which says so first and then goes through the queues.
            if (isAbandoning() && task.withdraw(Outcome.REJECTED)) {
                throw Rejections.reject(view, task, Rejections.SHUT_DOWN);
            }
            provideWorkers(0);
            return true;
        }

        /** The queue is filed before the slot is claimed, because a claim cannot be taken back. */
        private boolean tryLead(SerialQueue queue, Task task) {
            remembered = queue;
            if (!tryClaim(task)) {
                queueNext(queue);
                return false;
            }
            enqueueOwn(task);
            return true;
        }

        /** Races with the end of the queue's last task. The loser opens the next queue. */
        private void join(SerialQueue first, Task task) {
            for (SerialQueue queue = first; queue != null; ) {
                if (queue.tryJoin(task)) {
                    remembered = queue;
                    return;
                }
                queues.remove(queue.key, queue);
                var own = new SerialQueue(this, null);
                own.tryJoin(task);
                queue = queues.putIfAbsent(this, own);
                if (queue == null) {
                    remembered = own;
                    queueNext(own);
                }
            }
        }

        @Override
        public void withdrawn(Task task, boolean wasDeferred) {
            super.withdrawn(task, wasDeferred);
            SerialQueue queue = currentQueue();
            if (queue != null && wasDeferred) {
                queue.noteWithdrawal();
            } else if (queue != null) {
                queueNext(queue);
            }
            // For a moment only deferred tasks may have been left, and the timer may have taken that for an idle pool.
            wakeTimerBy(Clock.now() + view.limits().horizon());
        }

        @Override
        public @Nullable Task next(Task finished, boolean canTakeOver) {
            SerialQueue queue = Objects.requireNonNull(currentQueue());
            if (canTakeOver) {
                return passTurn(queue);
            }
            queueNext(queue);
            return null;
        }

        private void queueNext(SerialQueue queue) {
            Task next = passTurn(queue);
            if (next != null) {
                enqueueReady(next);
            }
        }

        private @Nullable Task passTurn(SerialQueue queue) {
            Task next = queue.passTurn(this);
            if (next == null) {
                queues.remove(queue.key, queue);
            }
            return next;
        }

        /** Offers a task the turn. A method reference would need memory at a step that must not fail. */
        @Override
        public boolean test(Task next) {
            return makeReady(next);
        }

        @Override
        public @Nullable Task blocker() {
            SerialQueue queue = currentQueue();
            return queue == null ? null : queue.head();
        }

        @Override
        public Object serialKey() {
            return key;
        }

        private @Nullable SerialQueue currentQueue() {
            SerialQueue queue = remembered;
            return queue != null && !queue.isClosed() ? queue : queues.get(this);
        }

        /** Keys are compared while a slot is held or a queue moves on, and a throw there would strand tasks. */
        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return other instanceof Key dispatcher && Objects.equals(key, dispatcher.key);
            } catch (Throwable failure) {
                failedComparison = failure;
                return false;
            }
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
