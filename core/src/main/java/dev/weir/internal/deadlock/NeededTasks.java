package dev.weir.internal.deadlock;

import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queued tasks of one pool that a future needs, for a thread that runs each before it asks for the next. A task that
 * ends may queue its successor. The search goes on from where it found the last one, so a chain costs one pass.
 *
 * <p>Meanwhile a timeout may end a future further up, and make the rest needless. So the search stops after a while, and
 * leaves what remains to a new one.
 */
final class NeededTasks implements Iterator<Task> {

    private static final long MIN_DURATION = TimeUnit.MILLISECONDS.toNanos(100);

    /** It lasts this many times as long as it took to find its first task, so that starting again costs little. */
    private static final int DURATION_PER_SEARCH = 20;

    private final Compensator pool;
    private final Iterator<Task> known;
    private final BooleanSupplier wanted;
    private final Predicate<List<WorkerState>> mayOvertake;
    private final Deque<Step> path = new ArrayDeque<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private @Nullable Task next;
    private int found;
    private long end = Clock.NEVER;

    /**
     * @param known the tasks to begin with
     * @param mayOvertake whether a task may run although these threads hold it back
     */
    NeededTasks(
            Awaitable future,
            Compensator pool,
            List<Task> known,
            BooleanSupplier wanted,
            Predicate<List<WorkerState>> mayOvertake) {
        this.pool = pool;
        this.known = known.iterator();
        this.wanted = wanted;
        this.mayOvertake = mayOvertake;
        path.push(new Step(future, List.of(future).iterator(), 0));
    }

    @Override
    public boolean hasNext() {
        if (next == null && wanted.getAsBoolean()) {
            next = known.hasNext() ? known.next() : search();
        }
        return next != null;
    }

    @Override
    public Task next() {
        Task task = hasNext() ? next : null;
        if (task == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return task;
    }

    private @Nullable Task search() {
        long start = Clock.now();
        while (start < end && !path.isEmpty()) {
            Object subject = advance();
            if (subject instanceof Task task && mayRun(task)) {
                if (found++ == 0) {
                    long now = Clock.now();
                    end = now + Math.max(MIN_DURATION, DURATION_PER_SEARCH * (now - start));
                }
                return task;
            }
            if (subject != null) {
                path.push(new Step(subject, Dependencies.of(subject).parts().iterator(), found));
            }
        }
        return null;
    }

    /** A part that is new, or else a subject whose needs may have changed because a task has run for it, or null. */
    private @Nullable Object advance() {
        Step step = path.element();
        if (step.parts.hasNext()) {
            Object part = step.parts.next();
            return seen.add(part) ? part : null;
        }
        path.pop();
        return found > step.foundBefore ? step.subject : null;
    }

    private boolean mayRun(Task task) {
        if (!Dependencies.isQueued(task) || Compensator.of(task) != pool) {
            return false;
        }
        List<WorkerState> blockers = task.dispatcher().heldBackBy();
        return blockers == null || mayOvertake.test(blockers);
    }

    private record Step(Object subject, Iterator<?> parts, int foundBefore) {}
}
