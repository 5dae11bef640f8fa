package dev.weir.internal.fair;

import dev.weir.Diagnosis;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.queue.Removable;
import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.spin.SpinningLock;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pool's queue. Every task goes into a lock-free FIFO queue. Until groups, priorities or caps are first used, workers take it from
 * there. From then on, whoever needs the {@link FairScheduler} takes the lock and first moves the FIFO queue's tasks into that.
 *
 * <p>{@code ready} is written under the lock, so that workers can read it without. It is set before a task leaves the FIFO queue, so the
 * move never makes this queue look empty. Whoever else makes it true wakes a worker afterwards, as a submitter does.
 *
 * <p>Taking an item from the FIFO queue races with a pause, and with the start of sharing. So the taker looks for both after it has seen
 * the item, which is then older than either.
 */
public final class SharingQueue implements TaskQueue, TimerTask {

    /** By then a task that has just submitted a child is waiting for it, if it is going to. */
    private static final long TIME_TO_PARK = TimeUnit.MILLISECONDS.toNanos(20);

    private static final Consumer<ReentrantLock> LOCK = ReentrantLock::lock;
    private static final BiConsumer<SharingQueue, Task> MOVE_IN = SharingQueue::moveIn;

    final FairScheduler scheduler = new FairScheduler();
    final FairAdmission admission = new FairAdmission(scheduler);

    private final SegmentQueue fifo;
    private final BooleanSupplier fifoIsOpen = this::isFifoOpen;
    private final UntrackedRuns untracked = new UntrackedRuns(scheduler);

    /** The time of everything that the holder of the lock does. */
    private long lockedAt;

    /** Guards the fields above. */
    private final ReentrantLock lock = new SpinningLock();

    private volatile ShareRules rules = ShareRules.NONE;
    private volatile boolean viewsUsed;
    private volatile boolean sharing;
    private volatile boolean ready;
    private volatile boolean paused;
    private volatile int heldBack;
    private long lastLook;

    // Set once, while the pool is built.
    @SuppressWarnings("NullAway.Init")
    private PoolView view;

    @SuppressWarnings("NullAway.Init")
    private Runnable wakeWorkers;

    @SuppressWarnings("NullAway.Init")
    private LongConsumer wakeTimerBy;

    @SuppressWarnings("NullAway.Init")
    private Function<Object, Task> asTask;

    public SharingQueue(SegmentQueue fifo) {
        this.fifo = fifo;
    }

    /** The kernel needs its queue first, so this completes the construction. */
    public void attach(PoolView view, Runnable wakeWorkers, LongConsumer wakeTimerBy, Function<Object, Task> asTask) {
        this.view = view;
        this.wakeWorkers = wakeWorkers;
        this.wakeTimerBy = wakeTimerBy;
        this.asTask = asTask;
    }

    /** It never becomes false again, since the scheduler's tasks would lose their order to newer ones. */
    @Override
    public boolean isScheduled() {
        return sharing;
    }

    @Override
    public void setPaused(boolean paused) {
        this.paused = paused;
    }

    @Override
    public boolean isPaused() {
        return paused;
    }

    private boolean isFifoOpen() {
        return !paused && !sharing;
    }

    ShareRules rules() {
        return rules;
    }

    /** Call after the limits have changed. */
    public void applyLimits() {
        if (!sharing && ShareRules.of(view.limits().settings(), viewsUsed).isEmpty()) {
            return;
        }
        long now = lock();
        try {
            Memory.preload(TrackedTask.class, GroupKey.class, Flow.class, FlowQueue.class);
            ShareRules next = ShareRules.of(view.limits().settings(), viewsUsed);
            if (!next.equals(rules)) {
                scheduler.setRules(next, now);
                sharing = true;
                rules = next;
                untracked.adopt(view, now);
            }
            resize();
        } finally {
            unlock(now);
        }
    }

    /** Gives a new task its group and priority. */
    public void classify(Task task, Scope ofView) {
        if (!ofView.isNone() && !(viewsUsed && rules.hasGroups())) {
            viewsUsed = true;
            applyLimits();
        }
        if (sharing) {
            track(task, ofView);
        }
    }

    private TrackedTask track(Task task, Scope ofView) {
        var tracked = new TrackedTask(this, task, rules, ofView);
        task.redirect(tracked);
        return tracked;
    }

    TrackedTask trackedOf(Task task) {
        return task.dispatcher() instanceof TrackedTask tracked ? tracked : track(task, Scope.NONE);
    }

    /** Does something with the scheduler, once that is up to date. The action is given the time. */
    <T extends @Nullable Object> T locked(LongFunction<T> action) {
        long now = lock();
        try {
            catchUp(now);
            return action.apply(now);
        } finally {
            unlock(now);
        }
    }

    /** The same as {@link #locked}, for an action that has no result. */
    void runLocked(LongConsumer action) {
        long now = lock();
        try {
            catchUp(now);
            action.accept(now);
        } finally {
            unlock(now);
        }
    }

    void leave(TrackedTask tracked, boolean hasRun) {
        long now = lock();
        try {
            if (hasRun) {
                catchUp(now); // A flow would be forgotten if its next task were still in the FIFO queue.
                scheduler.finish(tracked, now);
            } else {
                scheduler.remove(tracked, now);
            }
        } finally {
            unlock(now, hasRun);
        }
    }

    void enterCallbacks(TrackedTask tracked) {
        long now = lock();
        try {
            scheduler.enterCallbacks(tracked);
        } finally {
            unlock(now);
        }
    }

    @Override
    public void add(Object item) {
        fifo.add(item);
    }

    @Override
    public @Nullable Object poll() {
        Object item = sharing ? null : fifo.pollIf(fifoIsOpen);
        return item == null && sharing ? pollScheduler() : item;
    }

    private @Nullable Task pollScheduler() {
        if (isEmpty() && untracked.isEmpty()) {
            return null;
        }
        Entry next = null;
        long now = lock();
        try {
            catchUp(now);
            next = paused ? null : scheduler.poll(now);
        } finally {
            unlock(now, next != null);
        }
        if (next == null && heldBack > 0) {
            wakeTimerBy.accept(now + TIME_TO_PARK);
        }
        return next == null ? null : taskOf(next);
    }

    @Override
    public @Nullable Object peek() {
        if (paused) {
            return null;
        }
        if (!sharing) {
            return fifo.peek();
        }
        Entry next = isEmpty() ? null : this.<@Nullable Entry>locked(scheduler::peek);
        if (next == null && heldBack > 0) {
            wakeTimerBy.accept(Clock.now() + TIME_TO_PARK);
        }
        return next == null ? null : taskOf(next);
    }

    @Override
    public boolean pollIfNext(Removable item) {
        if (paused) {
            return false;
        }
        if (!sharing) {
            return fifo.remove(item);
        }
        return locked(now ->
                scheduler.peek(now) instanceof TrackedTask next && next.task == item && scheduler.poll(now) != null);
    }

    @Override
    public boolean isEmpty() {
        return (fifo.isEmpty() && !ready) || paused;
    }

    @Override
    public int heldBack() {
        return heldBack;
    }

    /** A tracked task has left the scheduler already, unless it began to be tracked just as it was withdrawn. */
    @Override
    public boolean remove(Removable item) {
        boolean removed = fifo.remove(item);
        if (!removed && sharing && item instanceof Task task) {
            long now = lock();
            try {
                if (task.dispatcher() instanceof TrackedTask tracked && !task.isWaiting() && task.worker() == null) {
                    removed = tracked.state == Entry.State.QUEUED;
                    scheduler.remove(tracked, now);
                }
            } finally {
                unlock(now);
            }
        }
        return removed;
    }

    @Override
    public boolean take(Removable item, boolean pastLimits) {
        if (!sharing) {
            return fifo.remove(item);
        }
        return locked(now -> {
            TrackedTask tracked = trackedOf((Task) item);
            boolean taken = tracked.state == Entry.State.QUEUED
                    && (pastLimits || scheduler.holdersOfLimit(tracked).isEmpty());
            if (taken) {
                scheduler.start(tracked, now, now);
            }
            return taken;
        });
    }

    /** Here the oldest task is that of the group which is furthest over its share. */
    @Override
    public @Nullable Object evict(Predicate<Object> test) {
        return sharing ? evictFrom(scheduler.queued::stream, test) : fifo.evict(test);
    }

    @Override
    public @Nullable Object evictBeside(Object newTask, Predicate<Object> test) {
        return evictFrom(() -> admission.backlogOf(trackedOf((Task) newTask)), test);
    }

    private @Nullable Task evictFrom(Supplier<Stream<Entry>> candidates, Predicate<Object> test) {
        return this.<@Nullable Task>locked(now -> {
            Optional<Entry> victim =
                    candidates.get().filter(entry -> test.test(taskOf(entry))).findFirst();
            victim.ifPresent(entry -> scheduler.remove(entry, now));
            return victim.map(SharingQueue::taskOf).orElse(null);
        });
    }

    @Override
    public void visit(Predicate<Object> visitor) {
        if (sharing) {
            locked(now -> scheduler.queued.stream().allMatch(entry -> visitor.test(taskOf(entry))));
        } else {
            fifo.visit(visitor);
        }
    }

    private static Task taskOf(Entry queued) {
        return ((TrackedTask) queued).task;
    }

    /** Tasks park, and the threshold's mean moves, with no call to the queue. So each tick may let a task go. */
    @Override
    public long run(long time) {
        if (sharing && time >= lastLook + (heldBack > 0 ? TIME_TO_PARK : Limits.TICK)) {
            lastLook = time;
            runLocked(now -> {
                untracked.adopt(view, now);
                Joins.lookFor(scheduler, now);
                for (PriorityClass priorityClass : scheduler.flows.classes) {
                    priorityClass.shrink();
                }
            });
        }
        return Clock.NEVER; // The timer ticks anyway while the pool holds a task that is not deferred.
    }

    public List<Diagnosis.Group> heaviestGroups() {
        return locked(now -> GroupReport.heaviest(scheduler)).stream()
                .map(GroupReport::describe)
                .toList();
    }

    /** Returns the time. Waiting for the lock takes memory. */
    private long lock() {
        Memory.retry(LOCK, lock);
        lockedAt = Clock.now();
        return lockedAt;
    }

    private void catchUp(long now) {
        resize();
        untracked.forgetEnded(now);
        while (sharing && !fifo.isEmpty()) {
            if (!ready) {
                ready = true;
            }
            Object item = fifo.poll();
            if (item != null) {
                Memory.retry(MOVE_IN, this, asTask.apply(item));
            }
        }
    }

    private void resize() {
        Threshold threshold = scheduler.flows.threshold;
        threshold.resize(view.availableWorkers(), view.limits().settings().maxSize(), rules.hasGroups());
    }

    /** Races with a cancellation, which ends the task first and takes the lock second. */
    private void moveIn(Task task) {
        TrackedTask tracked = trackedOf(task);
        if (task.isWaiting()) {
            scheduler.enqueue(tracked, task.since() != 0 ? task.since() : lockedAt, lockedAt);
        }
    }

    private void unlock(long now) {
        unlock(now, false);
    }

    /** Among tiny tasks another poll is moments away, so a worker leaves it to that one to find that nothing more is ready. */
    private void unlock(long now, boolean byWorker) {
        boolean wasReady = ready;
        boolean pollFollows = byWorker && wasReady && view.isHighRate();
        boolean isReady = pollFollows ? scheduler.queued.size() > 0 : scheduler.hasReady(now);
        int held = isReady ? 0 : scheduler.queued.size();
        if (isReady != wasReady) {
            ready = isReady;
        }
        if (held != heldBack) {
            heldBack = held;
        }
        lock.unlock();
        if (isReady && !wasReady) {
            wakeWorkers.run();
        }
    }
}
