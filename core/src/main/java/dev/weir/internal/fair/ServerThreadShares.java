package dev.weir.internal.fair;

import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.kernel.Callers;
import dev.weir.internal.task.Call;
import dev.weir.internal.worker.GroupKey;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A request holds one of the server's threads while it waits, as well as while it runs. Those threads may be fewer than the pool's slots,
 * and other pools need them too. So they are shared by the rule of the {@link Threshold}: a group's first request may take any free thread,
 * and a further one only while {@code held < α × free}.
 */
public final class ServerThreadShares {

    /** Three quarters for a group that is alone. */
    private static final int GROUP_ALPHA = 3;

    /** Requests with no group have to leave room only for other pools. */
    private static final int POOL_ALPHA = 9;

    private final Callers callers;
    private final Admission admission;
    private final Map<GroupKey, Integer> held = new ConcurrentHashMap<>();

    public ServerThreadShares(Callers callers, Admission admission) {
        this.callers = callers;
        this.admission = admission;
    }

    /** As {@link Callers#run}. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends @Nullable Object> T run(Call call, Semaphore free) {
        GroupKey group = Objects.requireNonNullElse(call.group(), GroupKey.NONE);
        int alpha = call.dispatcher() instanceof TrackedTask tracked && tracked.sharesWithOtherGroups()
                ? GROUP_ALPHA
                : POOL_ALPHA;
        int others = held.merge(group, 1, Integer::sum) - 1;
        try {
            int room = free.availablePermits();
            if (others >= alpha * room || !free.tryAcquire()) {
                Refusal refusal = room > 0 && alpha == GROUP_ALPHA ? Refusal.OVER_SHARE : Refusal.FULL;
                throw admission.rejectOutright(call, refusal, ", since few of the server's threads are free");
            }
            try {
                return callers.run(call);
            } finally {
                free.release();
            }
        } finally {
            held.computeIfPresent(group, (key, count) -> count == 1 ? null : count - 1);
        }
    }
}
