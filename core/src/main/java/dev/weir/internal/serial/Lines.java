package dev.weir.internal.serial;

import dev.weir.Outcome;
import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Detour;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Refusals;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pool's keys that have tasks. Each has a {@link Line}, of which only the head is in the queue or running, so a slow
 * key holds one worker and delays no other key. A key's entry goes with its last task.
 */
public final class Lines implements Backlog {

    private final Engine engine;
    private final Map<Object, Line> lines = new ConcurrentHashMap<>();

    /** The map compares keys under a lock, so a submitter logs this afterwards. Racing ones may log it twice. */
    private volatile @Nullable Throwable failedComparison;

    public Lines(Engine engine) {
        this.engine = engine;
    }

    public Route routeFor(Object key) {
        return new KeyRoute(key);
    }

    @Override
    public void visit(Predicate<Task> visitor) {
        lines.values().forEach(line -> line.visit(visitor));
    }

    private void queueNext(Line line) {
        Task next = passTurn(line);
        if (next != null) {
            engine.enqueueReady(next);
        }
    }

    private @Nullable Task passTurn(Line line) {
        Task next = line.passTurn(engine::unpark);
        if (next == null) {
            lines.remove(line.key, line);
        }
        return next;
    }

    /** Also what a line is filed under, with the key's hash as it was, so that a key which changes still loses its entry. */
    private final class KeyRoute extends Detour {

        private final Object key;
        private final int hash;

        /** Saves looking the key up. A key has one line that is not closed, so an open one is always the right one. */
        private volatile @Nullable Line remembered;

        KeyRoute(Object key) {
            super(Lines.this.engine);
            this.key = key;
            this.hash = key.hashCode();
        }

        @Override
        public boolean tryAdmit(Task task) {
            boolean admitted = tryLeadOrJoin(task);
            Throwable failure = failedComparison;
            if (failure != null) {
                failedComparison = null;
                host().log().troubleWith("the equals method of a key", failure);
            }
            return admitted;
        }

        private boolean tryLeadOrJoin(Task task) {
            Line line = currentLine();
            if (line == null) {
                var own = new Line(this, task);
                line = lines.putIfAbsent(this, own);
                if (line == null) {
                    return tryLead(own, task);
                }
            }
            if (!engine.tryClaimParked(task, 0)) {
                return false;
            }
            join(line, task);
            // Races with shutdownNow, which says so first and then goes through the lines.
            if (engine.runState().isAbandoning() && task.withdraw(Outcome.REJECTED)) {
                throw Refusals.refuse(engine, task, Refusals.SHUT_DOWN);
            }
            engine.balance();
            return true;
        }

        /** The line is filed before the place is claimed, because a claim cannot be taken back. */
        private boolean tryLead(Line line, Task task) {
            remembered = line;
            if (!engine.tryClaim(task)) {
                queueNext(line);
                return false;
            }
            engine.enqueueOwn(task);
            return true;
        }

        /** Races with the end of the line's last task. The loser opens the next line. */
        private void join(Line first, Task task) {
            for (Line line = first; line != null; ) {
                if (line.tryJoin(task)) {
                    remembered = line;
                    return;
                }
                lines.remove(line.key, line);
                var own = new Line(this, null);
                own.tryJoin(task);
                line = lines.putIfAbsent(this, own);
                if (line == null) {
                    remembered = own;
                    queueNext(own);
                }
            }
        }

        @Override
        public void withdrawn(Task task, boolean wasParked) {
            super.withdrawn(task, wasParked);
            Line line = currentLine();
            if (line != null && wasParked) {
                line.noteWithdrawal();
            } else if (line != null) {
                queueNext(line);
            }
            // For a moment only parked tasks may have been left, and the timer may have taken that for an idle pool.
            engine.timekeeper().wakeBy(Clock.now() + engine.tuning().horizon());
        }

        @Override
        public @Nullable Task next(Task finished, boolean canTakeOver) {
            Line line = Objects.requireNonNull(currentLine());
            if (canTakeOver) {
                return passTurn(line);
            }
            queueNext(line);
            return null;
        }

        @Override
        public @Nullable Task blocker() {
            Line line = currentLine();
            return line == null ? null : line.head();
        }

        private @Nullable Line currentLine() {
            Line line = remembered;
            return line != null && !line.isClosed() ? line : lines.get(this);
        }

        /** Keys are compared while a place is held or a line moves on, and a throw there would strand tasks. */
        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return other instanceof KeyRoute route && Objects.equals(key, route.key);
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
