package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.Internals;
import dev.weir.testing.ManualDeadlines;
import dev.weir.testing.Pools;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineCallTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static long hoursLeft() {
        return Deadline.remaining().orElseThrow().plusMinutes(30).toHours();
    }

    @ParameterizedTest
    @EnumSource(names = {"ABORT", "BLOCK"})
    void aWaitingCallEndsAtItsDeadline(RejectionPolicy policy) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1)
                .queueCapacity(policy == RejectionPolicy.BLOCK ? 0 : 1)
                .rejectionPolicy(policy)
                .blockTimeout(ofHours(1)));
        pools.occupy(pool, 1);
        pool.reconfigure(settings -> settings.deadline(ofMillis(20)));

        assertThatThrownBy(() -> pool.call(() -> "ran"))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("its deadline");
        assertThat(pool.snapshot().queue().size()).isZero();
    }

    @Test
    void onlyAnInheritingPoolRefusesByTheThreadsDeadline() {
        ManagedExecutor pool = pools.pool(builder -> {});
        assertThat(Deadline.within(ZERO, () -> pool.call(Deadline::remaining))).contains(ZERO);

        pool.reconfigure(settings -> settings.inheritDeadline(true));

        assertThatThrownBy(() -> Deadline.within(ZERO, () -> pool.call(() -> "ran")))
                .hasMessageContaining("already passed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theCodeSeesTheEarlierOfThePoolsDeadlineAndItsThreads(boolean inherit) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.deadline(ofHours(3)).inheritDeadline(inherit));
        ManagedExecutor lookups = pools.pool("lookups", builder -> builder.inheritDeadline(true));

        assertThat(Deadline.within(ofHours(1), () -> pool.call(() -> hoursLeft())))
                .isOne();
        assertThat(Deadline.within(ofHours(5), () -> pool.group("a").call(() -> hoursLeft())))
                .isEqualTo(3);
        assertThat(pool.call(() -> lookups.supplyAsync(() -> hoursLeft())).join())
                .isEqualTo(3);
        assertThat(Deadline.remaining()).isEmpty();
    }

    @Test
    void aCallThatHasStartedSucceedsHoweverLate() {
        ManagedExecutor pool = pools.pool(builder -> builder.deadline(ofHours(1)));
        var time = new ManualDeadlines(pool);

        String order = pool.call(() -> {
            Internals.viewOf(pool).pool().running().note(1); // As a task that starts beside it would.
            time.passTo(ofHours(2));
            return "committed";
        });

        assertThat(order).isEqualTo("committed");
        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isZero();
        assertThat(pools.errors()).isEmpty();
    }
}
