package dev.weir.internal.task;

import dev.weir.internal.queue.Removable;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.WorkerState;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state machine that every task goes through.
 *
 * <pre>
 * DEFERRED -> READY -> RUNNING -> FINISHED
 *    |          |         '-> [CANCELLED or PAST_DEADLINE] -> [OVERDUE] -> [INTERRUPTING -> INTERRUPTED or OVERRAN]
 *    v          v                                                                                 |
 *    WITHDRAWN <----------------------------------------------------------------------------------'
 * </pre>
 *
 * Steps in brackets can be skipped. A deferred task waits for its key or its time, a ready one for a thread. A cancelled
 * task runs on although its future has ended, and so does one that is past its deadline. An overdue one has run past
 * {@code run-timeout}. A finished task ends its own
 * future; that of a withdrawn one is ended by whoever withdrew it. CANCELLED and INTERRUPTED each have a SELF_ form,
 * for a task that has ended its own future, as Reactor's do when they are through. Invariants:
 *
 * <ul>
 *   <li>Every step is a compare-and-set, and the thread that makes the last one frees the slot. So there is one outcome,
 *       and the slot is freed once.
 *   <li>A task cannot finish while it is INTERRUPTING, so an interrupt meant for it never reaches the next one.
 * </ul>
 */
public abstract class TaskState extends Removable {

    static final byte READY = 0;
    static final byte DEFERRED = 1;
    static final byte RUNNING = 2;
    static final byte CANCELLED = 3;
    static final byte SELF_CANCELLED = 4;
    static final byte PAST_DEADLINE = 5;
    static final byte OVERDUE = 6;
    static final byte INTERRUPTING = 7;
    static final byte INTERRUPTED = 8;
    static final byte SELF_INTERRUPTED = 9;
    static final byte OVERRAN = 10;
    static final byte FINISHED = 11;
    static final byte WITHDRAWN = 12;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", byte.class);

    private volatile byte state;

    /** Only before the task is shared. */
    final void setDeferred() {
        STATE.set(this, DEFERRED);
    }

    /** Races with a withdrawal. */
    public final boolean makeReady() {
        return STATE.compareAndSet(this, DEFERRED, READY);
    }

    /** Races with a withdrawal. The caller has taken the task from the queue or its dispatcher, so nobody else starts it. */
    final boolean tryStart(WorkerState worker) {
        location = worker; // Published by the next step, for whoever interrupts.
        if (STATE.compareAndSet(this, READY, RUNNING)) {
            return true;
        }
        location = null;
        return false;
    }

    /** Races with the start. Returns the state that it left, or {@link #WITHDRAWN} if it lost. */
    final byte tryWithdraw() {
        for (byte seen = state; seen <= DEFERRED; seen = state) {
            if (STATE.compareAndSet(this, seen, WITHDRAWN)) {
                return seen;
            }
        }
        return WITHDRAWN;
    }

    /** Races with the finish, and returns false if that has won. */
    final boolean cancelRunning(boolean interrupt) {
        WorkerState worker = worker();
        boolean self = worker != null && worker.thread().equals(Thread.currentThread());
        if (interrupt) {
            interrupt(RUNNING, self ? SELF_INTERRUPTED : INTERRUPTED);
        } else {
            STATE.compareAndSet(this, RUNNING, self ? SELF_CANCELLED : CANCELLED);
        }
        return state != FINISHED;
    }

    /** Races with the finish. */
    final boolean tryBecomeOverdue() {
        return STATE.compareAndSet(this, RUNNING, OVERDUE)
                || STATE.compareAndSet(this, CANCELLED, OVERDUE)
                || STATE.compareAndSet(this, SELF_CANCELLED, OVERDUE);
    }

    /** Races with the finish. */
    final boolean tryPassDeadline() {
        return STATE.compareAndSet(this, RUNNING, PAST_DEADLINE);
    }

    /** Settles that a running task is cancelled, leaving its future and the interrupt to the caller. Races with the finish. */
    public final boolean tryMarkCancelled() {
        return STATE.compareAndSet(this, RUNNING, CANCELLED);
    }

    public final void interruptCancelled() {
        interrupt(CANCELLED, INTERRUPTED);
        interrupt(SELF_CANCELLED, INTERRUPTED);
        interruptPastDeadline();
    }

    /** Tells whether it was past its deadline. It stays timed out. */
    public final boolean interruptPastDeadline() {
        return interrupt(PAST_DEADLINE, OVERRAN);
    }

    public final void interruptOverdue() {
        interrupt(OVERDUE, OVERRAN);
    }

    private boolean interrupt(byte from, byte to) {
        boolean won = STATE.compareAndSet(this, from, INTERRUPTING);
        if (won) {
            try {
                ((WorkerState) Objects.requireNonNull(location)).thread().interrupt();
            } finally {
                state = to;
            }
        }
        return won;
    }

    /** Called by the thread that ran the task. Returns the state that it left, with any interrupt of ours cleared. */
    final byte stopRunning() {
        while (true) {
            byte seen = state;
            if (seen == INTERRUPTING) {
                Thread.yield();
            } else if (STATE.compareAndSet(this, seen, seen == RUNNING ? FINISHED : WITHDRAWN)) {
                if (seen >= INTERRUPTED) {
                    Thread.interrupted();
                }
                location = null;
                return seen;
            }
        }
    }

    final boolean wasInterruptedByPool() {
        return state >= INTERRUPTING;
    }

    public final boolean isWaiting() {
        return state <= DEFERRED;
    }

    public final boolean isDeferred() {
        return state == DEFERRED;
    }

    public final boolean canBecomeOverdue() {
        byte seen = state;
        return seen == RUNNING || seen == CANCELLED || seen == SELF_CANCELLED || seen == PAST_DEADLINE;
    }

    /** Whether it runs, and nothing has ended its future from outside. */
    public final boolean isRunning() {
        return state == RUNNING;
    }

    public final boolean isPastDeadline() {
        return state == PAST_DEADLINE;
    }

    /** The thread that runs the task, if it is running. */
    public final @Nullable WorkerState worker() {
        return !isWaiting() && location instanceof WorkerState worker ? worker : null;
    }
}
