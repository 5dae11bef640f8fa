package dev.weir.internal.overload;

import dev.weir.internal.kernel.AdmissionPolicy;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Accepts or refuses a request as a whole, although it submits several tasks. Once the pool has admitted one of them, the next are
 * its follow-ups. The tasks of one request are those that one thread submits in a row under one deadline, which the pool
 * inherits.
 */
public final class AcceptedRequests implements AdmissionPolicy {

    /** Beyond this many, tasks are a batch, and each is judged alone. */
    private static final int MAX_TASKS = 16;

    private final PoolView view;
    private final AdmissionPolicy policy;

    /** The deadline of the last request that the thread got in, and how many tasks that has had. */
    @SuppressWarnings("ThreadLocalUsage") // Each pool has its own.
    private final ThreadLocal<long[]> accepted = ThreadLocal.withInitial(() -> new long[2]);

    public AcceptedRequests(PoolView view, AdmissionPolicy policy) {
        this.view = view;
        this.policy = policy;
    }

    @Override
    public @Nullable Refusal tryAdmit(Task task) {
        long request = view.limits().inheritsDeadline() ? Scope.current().deadline() : Clock.NEVER;
        if (request == Clock.NEVER || task.isFollowUp()) {
            return policy.tryAdmit(task);
        }
        long[] last = accepted.get();
        long earlier = last[0] == request ? last[1] : 0;
        if (earlier > 0 && earlier < MAX_TASKS) {
            task.joinAcceptedRequest();
        }
        Refusal refusal = policy.tryAdmit(task);
        if (refusal == null) {
            last[0] = request;
            last[1] = earlier + 1;
        }
        return refusal;
    }
}
