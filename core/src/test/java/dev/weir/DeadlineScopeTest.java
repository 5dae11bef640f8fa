package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.task.Task;
import dev.weir.testing.Gate;
import dev.weir.testing.ManualDeadlines;
import dev.weir.testing.Pools;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How far a deadline travels. Deadlines are whole hours, and each test reads which one its code has. */
@SuppressWarnings("UnnecessaryMethodReference") // They hide the pool.
class DeadlineScopeTest {

    private static final long NONE = -1;

    @RegisterExtension
    final Pools pools = new Pools();

    private static long hoursLeft() {
        return Deadline.remaining().map(left -> left.plusMinutes(30).toHours()).orElse(NONE);
    }

    private static <T, E extends Throwable> T within(long hours, ThrowingSupplier<T, E> code) throws E {
        return Deadline.within(ofHours(hours), code);
    }

    private ManagedExecutor inheriting() {
        return pools.pool("lookups", builder -> builder.maxSize(2).inheritDeadline(true));
    }

    private static long seenBy(Consumer<Runnable> submission) {
        var seen = new CompletableFuture<Long>();
        submission.accept(() -> seen.complete(hoursLeft()));
        return seen.join();
    }

    @Test
    void anInnerDeadlineCanOnlyShortenAndTheOuterOneComesBack() {
        List<Long> seen = within(
                3,
                () -> List.of(
                        within(5, () -> hoursLeft()),
                        within(1, () -> hoursLeft()),
                        Deadline.none(() -> hoursLeft()),
                        Deadline.none(() -> within(5, () -> hoursLeft())),
                        hoursLeft()));

        assertThat(seen).containsExactly(3L, 1L, NONE, 5L, 3L);
        assertThat(Deadline.remaining()).isEmpty();
    }

    @Test
    void theCodesOwnExceptionComesThrough() {
        var thrown = new IOException();

        assertThatThrownBy(() -> within(1, () -> {
                    throw thrown;
                }))
                .isSameAs(thrown);
        assertThat(Deadline.remaining()).isEmpty();
    }

    @Test
    void aNullArgumentIsNamed() {
        assertThatThrownBy(() -> Deadline.within(null, () -> 1)).hasMessage("limit");
        assertThatThrownBy(() -> Deadline.none(null)).hasMessage("code");
    }

    @Test
    void aLimitMayBeNegativeOrBeyondAnyClock() {
        assertThat(Deadline.within(ofHours(-1), Deadline::remaining)).contains(ZERO);
        assertThat(Deadline.within(Duration.ofSeconds(Long.MAX_VALUE), Deadline::remaining))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aTaskHasTheEarlierOfItsPoolsDeadlineAndOneThatItInherits(WayIn way) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.inheritDeadline(true).deadline(ofHours(3)));
        boolean dependent =
                List.of(WayIn.JDK_STAGE, WayIn.JDK_COMBINE, WayIn.JDK_COMPOSE).contains(way);

        assertThat(within(1, () -> seenBy(task -> way.offer(pool, task)))).isEqualTo(dependent ? 3 : 1);
        assertThat(within(5, () -> seenBy(task -> way.offer(pool, task)))).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aPoolThatDoesNotInheritRunsItsTaskAndHidesTheDeadline(WayIn way) {
        ManagedExecutor mail = pools.pool(builder -> {});
        assertThat(within(0, () -> seenBy(task -> way.offer(mail, task)))).isEqualTo(NONE);

        mail.reconfigure(settings -> settings.deadline(ofHours(3)));
        assertThat(within(0, () -> seenBy(task -> way.offer(mail, task)))).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void thatHoldsUnderCallerRuns(WayIn way) {
        ManagedExecutor mail =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        pools.occupy(mail, 1);

        assertThat(within(0, () -> List.of(seenBy(task -> way.offer(mail, task)), hoursLeft())))
                .containsExactly(NONE, 0L);
    }

    @Test
    void thatHoldsWhenAHandlerHandsTheTaskToAPoolThatInherits() {
        ManagedExecutor overflow = inheriting();
        ManagedExecutor mail = pools.pool(
                builder -> builder.maxSize(1).queueCapacity(0).rejectionHandler(task -> task.handTo(overflow)));
        pools.occupy(mail, 1);

        assertThat(within(0, () -> List.of(seenBy(mail::execute), hoursLeft()))).containsExactly(NONE, 0L);
    }

    @Test
    void aDeadlineReachesAGrandchildButNotThroughAPoolThatDoesNotInherit() {
        ManagedExecutor lookups = inheriting();
        ManagedExecutor mail = pools.pool(builder -> {});
        Supplier<Long> child = () -> seenBy(lookups::execute);

        assertThat(within(1, () -> lookups.group("a").supplyAsync(child)).join())
                .isOne();
        assertThat(within(1, () -> mail.supplyAsync(child)).join()).isEqualTo(NONE);
    }

    @Test
    void aStageOfACachedFutureHasItsDeclarersDeadline() {
        ManagedExecutor pool = inheriting();
        Gate gate = pools.gate();
        CompletableFuture<String> cached = within(1, () -> pool.supplyAsync(() -> gate.pass("value")));
        Supplier<List<CompletableFuture<Long>>> stages = () -> List.of(
                cached.thenApply(value -> hoursLeft()),
                cached.thenApplyAsync(value -> hoursLeft()),
                cached.thenApplyAsync(value -> hoursLeft(), task -> new Thread(task).start()),
                cached.thenApplyAsync(value -> hoursLeft(), task -> pool.execute(() -> task.run())),
                cached.thenCompose(value -> pool.supplyAsync(() -> hoursLeft())));
        var early = within(5, stages::get);
        var earlyWithNone = stages.get();

        gate.open();
        cached.join();

        assertThat(early).extracting(CompletableFuture::join).containsOnly(5L);
        assertThat(earlyWithNone).extracting(CompletableFuture::join).containsOnly(NONE);
        assertThat(within(7, stages::get)).extracting(CompletableFuture::join).containsOnly(7L);
    }

    @Test
    void aStageOnAPoolThatDoesNotInheritHasNoneHoweverThatIsWrapped() {
        ManagedExecutor mail = pools.pool(builder -> {});
        var source = inheriting().runAsync(() -> {});
        List<Executor> ways =
                List.of(mail, new ForwardingExecutor(mail) {}, mail::execute, task -> mail.execute(() -> task.run()));

        for (Executor way : ways) {
            assertThat(within(0, () -> source.thenApplyAsync(value -> hoursLeft(), way))
                            .join())
                    .isEqualTo(NONE);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDependentOfAJdkFutureInheritsNoneFromTheTaskThatCompletesIt(boolean madeByTheJdk) {
        ManagedExecutor pool = inheriting();
        Gate gate = pools.gate();
        CompletableFuture<?> cached = within(
                1,
                () -> madeByTheJdk
                        ? CompletableFuture.runAsync(gate, pool)
                        : CompletableFuture.allOf(pool.runAsync(gate).thenRun(() -> {})));
        var stages = List.of(
                cached.thenApplyAsync(value -> hoursLeft(), pool),
                cached.thenCompose(value -> pool.supplyAsync(() -> hoursLeft())));

        gate.open();

        atRest(pool);
        assertThat(stages).extracting(CompletableFuture::join).containsOnly(NONE);
    }

    @Test
    void norDoesItInheritThePoolsOwnFromTheStageBefore() {
        ManagedExecutor pool = pools.pool(builder -> builder.deadline(ofHours(1)));
        Gate gate = pools.gate();
        var next = completedFuture(1).thenRunAsync(gate, pool).thenApply(value -> hoursLeft());

        gate.open();

        atRest(pool);
        assertThat(next.join()).isEqualTo(NONE);
    }

    @Test
    void aStageThatHandlesAFailureRunsWithNone() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.inheritDeadline(true).deadline(ofHours(1)));
        CompletableFuture<Long> ours = pool.supplyAsync(() -> Long.parseLong("x"));
        CompletableFuture<Long> jdks = CompletableFuture.failedFuture(new IOException());
        Executor wrapped = new ForwardingExecutor(pool) {};

        List<Long> seen = within(
                0,
                () -> List.of(
                        ours.exceptionally(failure -> hoursLeft()).join(),
                        ours.exceptionallyCompose(failure -> completedFuture(hoursLeft()))
                                .join(),
                        ours.handle((value, failure) -> hoursLeft()).join(),
                        ours.exceptionallyAsync(failure -> hoursLeft()).join(),
                        ours.handleAsync((value, failure) -> hoursLeft(), wrapped)
                                .join(),
                        ours.handleAsync((value, failure) -> hoursLeft(), pool::execute)
                                .join(),
                        seenBy(task -> ours.whenCompleteAsync((value, failure) -> task.run())),
                        jdks.exceptionallyAsync(failure -> hoursLeft(), pool).join(),
                        jdks.exceptionallyComposeAsync(failure -> completedFuture(hoursLeft()), pool)
                                .join(),
                        jdks.handleAsync((value, failure) -> hoursLeft(), pool).join(),
                        seenBy(task -> jdks.whenCompleteAsync((value, failure) -> task.run(), pool))));

        assertThat(seen).containsOnly(NONE);
    }

    @Test
    void aFallbackForATimeoutCanStillSubmit() {
        ManagedExecutor pool = inheriting();
        var time = new ManualDeadlines(pool);
        Gate gate = pools.gate();
        var page = within(
                1,
                () -> CompletableFuture.supplyAsync(() -> gate.pass(0L), pool)
                        .exceptionallyCompose(timeout -> pool.supplyAsync(() -> hoursLeft())));
        gate.awaitArrivals(1);

        time.passTo(ofHours(2));

        assertThat(page.join()).isEqualTo(NONE);
    }

    @Test
    void aDelayedOrPeriodicRunHasOnlyItsPoolsDeadlineFromWhenItIsDue() {
        ManagedScheduledExecutor timers = pools.scheduled(builder -> builder.inheritDeadline(true));
        List<Consumer<Runnable>> ways = List.of(
                task -> timers.schedule(task, 0, MILLISECONDS),
                task -> timers.schedule(task, 1, MILLISECONDS),
                task -> timers.scheduleAtFixedRate(task, 0, ofHours(9).toMillis(), MILLISECONDS));
        assertThat(ways).allMatch(way -> within(0, () -> seenBy(way)) == NONE);

        timers.reconfigure(settings -> settings.deadline(ofHours(3)));

        assertThat(ways).allMatch(way -> within(0, () -> seenBy(way)) == 3);
        var farOff = (Task) timers.schedule(() -> {}, ofHours(5).toMillis(), MILLISECONDS);
        assertThat(farOff.deadline() - farOff.since()).isEqualTo(ofHours(3).toNanos());
    }

    @Test
    void theCallbacksOfATimeoutGetTheirOwnCopyOfTheDecorators() {
        var user = new ThreadLocal<String>();
        ManagedExecutor pool =
                pools.pool(builder -> builder.inheritDeadline(true).contextPropagator(task -> {
                    String captured = user.get();
                    return () -> {
                        user.set(captured);
                        task.run();
                        user.remove();
                    };
                }));
        var time = new ManualDeadlines(pool);
        Gate gate = pools.gate();
        user.set("ann");
        var seen = new CompletableFuture<String>();
        within(1, () -> CompletableFuture.runAsync(gate, pool))
                .whenComplete((value, failure) -> seen.complete(user.get()));
        gate.awaitArrivals(1);

        time.passTo(ofHours(2));

        assertThat(seen.join()).isEqualTo("ann");
    }
}
