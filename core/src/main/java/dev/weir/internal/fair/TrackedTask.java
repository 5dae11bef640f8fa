package dev.weir.internal.fair;

import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in front of one task's dispatcher, and so can tell the {@link SharingQueue} when the task ends. */
final class TrackedTask extends Entry implements Dispatcher {

    final Task task;

    private final SharingQueue sharing;
    private final Dispatcher inner;

    /** Whether the scheduler counts it although it has no slot. */
    private boolean outside;

    /** The thread that runs its future's callbacks. That thread alone writes this. */
    private volatile @Nullable WorkerState callbackWorker;

    boolean mayUseExtraSlots;

    TrackedTask(SharingQueue sharing, Task task, ShareRules rules, Scope ofView) {
        super(
                task.label().name(),
                rules.given(ofView, task.label().name(), task.context().mdc(), task.inheritedScope()),
                task.inheritedScope());
        this.sharing = sharing;
        this.task = task;
        this.inner = task.dispatcher();
    }

    @Override
    @Nullable
    WorkerState worker() {
        WorkerState worker = callbackWorker;
        return worker != null ? worker : task.worker();
    }

    @Override
    public boolean tryAdmit(Task own) {
        return inner.tryAdmit(own);
    }

    @Override
    public void withdrawn(Task own, boolean wasDeferred) {
        sharing.leave(this, false);
        inner.withdrawn(own, wasDeferred);
    }

    @Override
    public void finished(Task own) {
        if (callbackWorker == null) {
            sharing.leave(this, true);
        } else {
            sharing.enterCallbacks(this);
        }
        inner.finished(own);
    }

    @Override
    public void enterCallbacks(WorkerState worker) {
        callbackWorker = worker;
    }

    @Override
    public void leaveCallbacks() {
        if (callbackWorker != null) {
            sharing.leave(this, true);
            callbackWorker = null;
        }
    }

    @Override
    public boolean mayUseExtraSlots() {
        return mayUseExtraSlots;
    }

    /** A thread that holds the limit and runs the task itself is waiting for it. */
    @Override
    public boolean tryRunOutside() {
        FairScheduler scheduler = sharing.scheduler;
        if (outside || sharing.rules().limitOf(this) == ShareRules.UNLIMITED) {
            return true;
        }
        return sharing.locked(now -> {
            List<Entry> holders = scheduler.holdersOfLimit(this);
            outside = holders.isEmpty() || holders.stream().anyMatch(TrackedTask::runsOnThisThread);
            if (outside) {
                scheduler.register(this, now);
                scheduler.start(this, now, now);
            }
            return outside;
        });
    }

    private static boolean runsOnThisThread(Entry entry) {
        WorkerState worker = entry.worker();
        return worker != null && worker.thread().equals(Thread.currentThread());
    }

    @Override
    public void endedOutside() {
        if (outside) {
            sharing.leave(this, false);
        }
    }

    /** It counts as a child of the task that waits, whoever submitted it. */
    @Override
    public void awaited() {
        int depthOfWaiter = Math.max(1, Scope.current().depth());
        if (depth < depthOfWaiter) {
            sharing.runLocked(now -> sharing.scheduler.deepen(this, depthOfWaiter, now));
        }
    }

    @Override
    public @Nullable List<WorkerState> heldBackBy() {
        FairScheduler scheduler = sharing.scheduler;
        if (sharing.rules().limitOf(this) == ShareRules.UNLIMITED) {
            return null;
        }
        List<Entry> holders = sharing.locked(now -> state == State.QUEUED ? scheduler.holdersOfLimit(this) : List.of());
        List<WorkerState> workers =
                holders.stream().map(Entry::worker).filter(Objects::nonNull).toList();
        if (workers.size() < holders.size()) {
            return List.of(); // One is just starting or ending.
        }
        return workers.isEmpty() ? null : workers;
    }

    boolean sharesWithOtherGroups() {
        return sharing.rules().hasGroups();
    }

    @Override
    public boolean isOfHeavyGroup() {
        return sharing.locked(now -> sharing.admission.isHeavy(this));
    }

    @Override
    public Scope scopeFrom(Scope captured) {
        int depthOfChildren = 1 + (state == State.OUTSIDE ? depth : queue.depth);
        return new Scope(
                group(), priority(sharing.rules().ruleOf(this)), depthOfChildren, captured.user(), captured.deadline());
    }

    @Override
    public @Nullable Task next(Task finished, boolean canTakeOver) {
        return inner.next(finished, canTakeOver);
    }

    @Override
    public @Nullable Object serialKey() {
        return inner.serialKey();
    }

    @Override
    public boolean isDirect() {
        return inner.isDirect();
    }

    @Override
    public @Nullable Task blocker() {
        return inner.blocker();
    }

    @Override
    public PoolServices pool() {
        return inner.pool();
    }
}
