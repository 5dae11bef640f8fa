package dev.weir.internal.timeout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.Internals;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.task.Command;
import dev.weir.testing.ManualDeadlines;
import dev.weir.testing.Pools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaitingDeadlinesTest {

    @RegisterExtension
    final Pools pools = new Pools();

    /** Its submitter would go on to claim a slot, which nobody would free. */
    @Test
    void aKeysTaskDoesNotExpireBeforeItHasASlot() {
        var pool = pools.pool(builder -> {});
        new ManualDeadlines(pool); // Keeps the pool's own timer out of the way.
        Kernel kernel = Internals.kernelOf(pool);
        var task = new Command(kernel, kernel.pool().statistics().label("first"), CapturedContext.EMPTY, () -> {});
        task.assignDeadline(false, 1);
        var callerRuns = new Admission(kernel, offered -> null, null, refusal -> {}).callerRuns();
        Backlog keyed = visitor -> assertThat(visitor.test(task)).isTrue();
        var deadlines = new WaitingDeadlines(kernel.view(), kernel.expiry(), keyed, callerRuns);
        kernel.pool().waiting().note(task.deadline());

        deadlines.run(task.deadline());

        assertThat(task.isWaiting()).isTrue();
    }
}
