package dev.weir.internal.fair;

import dev.weir.internal.kernel.AdmissionPolicy;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.overload.AdmissionController;
import dev.weir.internal.overload.Share;
import dev.weir.internal.task.Task;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Refuses a group that is over its share of the queue. Then admission control judges the task by that group's share of the threads. */
public final class SharingPolicy implements AdmissionPolicy {

    private final SharingQueue queue;
    private final PoolView view;
    private final IntConsumer growTo;
    private final AdmissionController controller;

    public SharingPolicy(SharingQueue queue, PoolView view, IntConsumer growTo) {
        this.queue = queue;
        this.view = view;
        this.growTo = growTo;
        this.controller = new AdmissionController(view, growTo, this::shareOf);
    }

    @Override
    public @Nullable Refusal tryAdmit(Task task) {
        if (queue.rules().isEmpty()) {
            return controller.tryAdmit(task);
        }
        TrackedTask tracked = queue.trackedOf(task);
        Refusal refusal = Refusal.OVER_SHARE;
        try {
            refusal = tryRegister(tracked) || tryGrow() ? controller.tryAdmit(task) : refusal;
            return refusal;
        } finally {
            if (refusal != null && !task.wasAdmitted()) {
                queue.runLocked(now -> queue.scheduler.noteRefusal(tracked, now));
            }
        }
    }

    /** The check and the count are one step, so that submitters who race cannot pass the share together. */
    private boolean tryRegister(TrackedTask tracked) {
        Limits limits = view.limits();
        boolean direct = tracked.isDirect();
        // While half the queue is free, no group can be over its share. The task is then counted when it is queued.
        if (direct && !view.holdsMoreThan(limits.settings().queueCapacity() / 2 - 1)) {
            return true;
        }
        long room = limits.waitingRoom() + (tracked.task.isFollowUp() ? limits.followUpSlots() : 0);
        return queue.locked(now -> {
            boolean fits = !queue.admission.isOverShare(tracked, room, direct, now);
            if (fits) {
                tracked.mayUseExtraSlots =
                        direct && queue.admission.isShutOutOfFreeThread(tracked, limits.waitingRoom());
                queue.scheduler.register(tracked, now);
            }
            return fits;
        });
    }

    /** For this group the queue is full, which is when {@code queue-first} adds a thread. */
    private boolean tryGrow() {
        int workers = view.availableWorkers();
        if (workers < view.limits().threads() && view.runnable() > workers) {
            growTo.accept(workers + 1);
            return true;
        }
        return false;
    }

    private @Nullable Share shareOf(Task task, double poolRunNanos) {
        if (queue.rules().isEmpty()) {
            return null;
        }
        TrackedTask tracked = queue.trackedOf(task);
        return queue.locked(now -> queue.admission.shareOf(tracked, poolRunNanos, now));
    }
}
