package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Caller;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

/** Calls in groups, under caps, and as a server's requests. */
class CallSharingTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @Test
    void aGroupsCallGoesAheadOfAnotherGroupsBacklog() {
        var pool = pools.pool(b -> b.maxSize(1));
        Gate gate = Caller.occupy(pools, pool.group("noisy"), 1);
        List<String> order = new CopyOnWriteArrayList<>();
        var waiting = Stream.of("noisy", "noisy", "quiet")
                .map(group -> Caller.queue(pool.group(group), () -> order.add(group)))
                .toList();

        gate.open();

        waiting.forEach(Caller::result);
        assertThat(order).containsExactly("quiet", "noisy", "noisy");
    }

    @Test
    void aCapCountsCallsAndTasksTogether() {
        var pool = pools.pool(b -> b.maxSize(4).taskMaxActive("export", 1));
        Gate gate = pools.occupy(pool.named("export"), 1);

        var capped = Caller.queue(pool.named("export"), () -> "ran");

        assertThat(pool.named("other").call(() -> "ran")).isEqualTo("ran");
        assertThat(capped.isDone()).isFalse();
        gate.open();
        assertThat(capped.result()).isEqualTo("ran");
    }

    @Test
    void aCallTakesItsGroupFromTheMdcAndPassesItOn() {
        var api = pools.pool("api", b -> b.fairBy("mdc:tenant"));
        var lookups = pools.pool("lookups", b -> b.maxActivePerGroup(1));
        Gate gate = pools.gate();
        MDC.put("tenant", "a");

        api.call(() -> lookups.submit(gate));

        gate.awaitArrivals(1);
        assertThat(lookups.diagnose().groups()).extracting(Diagnosis.Group::key).containsExactly("a");
    }

    @Test
    void aRefusalSaysWhetherOnlyItsGroupIsOverItsShare() {
        var pool = pools.pool(b -> b.maxSize(1).queueCapacity(8));
        Caller.occupy(pools, pool.group("noisy"), 1);

        Throwable ofNoisy = firstRefusal(() -> Caller.queue(pool.group("noisy"), () -> 1));
        Throwable ofNewGroup = firstRefusal(() -> Caller.queue(pool.group(new Object()), () -> 1));

        assertThat(isOverShare(ofNoisy)).isTrue();
        assertThat(isOverShare(ofNewGroup)).isFalse();
    }

    @Test
    void anExpiryIsItsGroupsFaultOnlyIfThatIsHeavy() {
        var pool = pools.pool(b -> b.maxSize(2).blockTimeout(Duration.ofMillis(20)));
        Caller.occupy(pools, pool.group("noisy"), 2);

        assertThat(isOverShare(Caller.start(pool.group("noisy"), () -> 1).failure()))
                .isTrue();
        assertThat(isOverShare(Caller.start(pool.group("quiet"), () -> 1).failure()))
                .isFalse();
    }

    @Test
    void noGroupAndNoPoolHoldsAllOfTheServersThreads() {
        var threads = new Semaphore(20);
        var api = pools.pool("api", b -> b.maxSize(1));
        var reports = pools.pool("reports", b -> b.maxSize(1));
        Gate gate = pools.gate();
        Caller.occupy(pools, api.group("noisy"), 1);
        Caller.occupy(pools, reports, 1);
        var request = new Request(threads, () -> gate.pass(1), verdict -> {});

        Throwable ofNoisy = firstRefusal(() -> Caller.queue(api.group("noisy"), request));

        assertThat(isOverShare(ofNoisy)).isTrue();
        assertThat(threads.availablePermits()).isEqualTo(5);
        assertThat(Caller.queue(api.group("quiet"), request).isDone()).isFalse();
        assertThat(isOverShare(firstRefusal(() -> Caller.queue(reports, request))))
                .isFalse();
        assertThat(threads.availablePermits()).isZero();
        assertThat(api.snapshot().tasks().rejected()).isEqualTo(1);
    }

    @Test
    void aRequestThatThrowsIsCountedOnceItsAnswerIsKnown() {
        var pool = pools.pool(b -> b.maxSize(1));
        var threads = new Semaphore(1);
        var verdict = new AtomicReference<RequestCall.Verdict>();
        var request = new Request(
                threads,
                () -> {
                    throw new IllegalStateException();
                },
                verdict::set);

        for (boolean failed : List.of(false, false, true)) {
            assertThatThrownBy(() -> pool.call(request)).isInstanceOf(IllegalStateException.class);
            assertThat(pool.isQuiet()).isTrue();
            verdict.get().settle(failed);
        }

        assertThat(atRest(pool).succeeded()).isEqualTo(2);
        assertThat(atRest(pool).failed()).isEqualTo(1);
    }

    private static Throwable firstRefusal(Supplier<Caller<?>> callers) {
        return Stream.generate(callers)
                .limit(50)
                .filter(Caller::isDone)
                .findFirst()
                .orElseThrow()
                .failure();
    }

    private static boolean isOverShare(Throwable refusal) {
        return ((PoolRejectedExecutionException) refusal).isOverShare();
    }

    private record Request(Semaphore serverThreads, Supplier<Integer> code, Consumer<Verdict> onThrow)
            implements ThrowingSupplier<Integer, RuntimeException>, RequestCall {

        @Override
        public Integer get() {
            return code.get();
        }

        @Override
        public void threw(Verdict verdict) {
            onThrow.accept(verdict);
        }
    }
}
