package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A task that ends its own future is judged by how it ends. */
class SelfCancellationTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @Test
    void monosThatAreReadAsFuturesHaveSucceeded() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Scheduler scheduler = Schedulers.fromExecutorService(pool);

        for (int i = 0; i < 100; i++) {
            Gate subscribed = pools.gate();
            var future = Mono.fromCallable(() -> subscribed.pass(1))
                    .subscribeOn(scheduler)
                    .toFuture();
            subscribed.open();
            assertThat(future.join()).isOne();
        }

        assertThat(atRest(pool).succeeded()).isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aTaskThatCancelsItsOwnFutureAndReturnsHasSucceeded(boolean submitted, boolean interrupt) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        var own = new CompletableFuture<Future<?>>();
        Runnable task = () -> own.join().cancel(interrupt);

        own.complete(submitted ? pool.submit(task) : pool.runAsync(task));

        assertThat(atRest(pool).succeeded()).isOne();
        assertThat(own.join().isCancelled()).isTrue();
        assertThat(pool.submit(Thread::interrupted).get()).isFalse();
    }

    @Test
    void oneThatSomebodyElseCancelledFirstStaysCancelled() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        var own = new CompletableFuture<Future<?>>();
        Gate gate = pools.gate();
        own.complete(pool.submit(() -> gate.pass(own).join().cancel(false)));
        gate.awaitArrivals(1);

        own.join().cancel(false);
        gate.open();

        assertThat(atRest(pool).count(Outcome.CANCELLED)).isOne();
    }
}
