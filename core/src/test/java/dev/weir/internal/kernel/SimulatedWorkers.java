package dev.weir.internal.kernel;

import dev.weir.internal.task.SimulatedRun;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.Deque;

/** Stands in for the threads of a kernel's {@link Worker}s. An idle one sees each task at once, and never times out. */
public final class SimulatedWorkers {

    private final Kernel kernel;
    private final Expiry expiry;
    private final Deque<WorkerState> idle = new ArrayDeque<>();

    public SimulatedWorkers(Kernel kernel) {
        this.kernel = kernel;
        this.expiry = kernel.expiry();
    }

    public PoolTimer timer() {
        return kernel.timer;
    }

    /** Call when the kernel starts a thread. */
    public void add() {
        idle.push(register());
    }

    private WorkerState register() {
        var worker = new WorkerState(kernel.pool().id(), kernel.workers, null);
        kernel.counts.states.add(worker);
        return worker;
    }

    /** Has an idle worker start the next task, or returns null. */
    public SimulatedRun startNext() {
        while (!idle.isEmpty() && kernel.counts.tryRetire(kernel.view.limits().threads())) {
            kernel.counts.states.remove(idle.pop());
        }
        for (Object item; !idle.isEmpty() && (item = kernel.queue.poll()) != null; ) {
            Task task = kernel.asTask(item);
            SimulatedRun run = expiry.expireIfLate(task, Clock.now()) ? null : SimulatedRun.tryStart(task, idle.peek());
            if (run != null) {
                idle.pop();
                kernel.counts.permits.tryAcquire(Integer.MAX_VALUE);
                return run;
            }
        }
        return null;
    }

    public void release(WorkerState worker) {
        kernel.counts.permits.release();
        idle.push(worker);
    }

    /** Starts a queued task as a compensation thread does, or returns null. */
    public SimulatedRun startRescued(Task task) {
        return kernel.queue.take(task, false) ? SimulatedRun.tryStart(task, register()) : null;
    }

    public void releaseRescuer(WorkerState worker) {
        kernel.counts.states.remove(worker);
    }
}
