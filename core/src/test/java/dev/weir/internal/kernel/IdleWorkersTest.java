package dev.weir.internal.kernel;

import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.kernel.IdleWorkers.Sleeper;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Exact schedules that Lincheck's search does not reach. */
class IdleWorkersTest {

    private final IdleWorkers idle = new IdleWorkers(this::hasWork, chosen -> {}, this::choose);
    private volatile boolean queued;
    private volatile boolean timeIsUp;
    private CompletableFuture<Boolean> leaver;
    private CompletableFuture<Boolean> newcomer;

    @Test
    void aSubmitterWhoseSleeperVanishesWakesTheOneThatCameMeanwhile() {
        leaver = putToSleep(() -> timeIsUp ? 0 : Long.MAX_VALUE);

        queued = true;
        idle.signal();

        assertThat(newcomer).succeedsWithin(Duration.ofSeconds(20)).isEqualTo(true);
    }

    @Test
    void aWorkerIsNotTakenForChosenBecauseItOnceWas() {
        var alone = new IdleWorkers(this::hasWork, chosen -> {}, Deque::pollFirst);
        var self = new Sleeper(() -> 0);
        queued = true;
        assertThat(alone.sleep(self, false)).isTrue();

        queued = false;
        assertThat(alone.sleep(self, true)).isFalse();
    }

    /** Runs while the submitter holds the searcher's role, so the newcomer wakes nobody and relies on it. */
    private <S> S choose(Deque<S> sleepers) {
        if (timeIsUp) {
            return sleepers.pollFirst();
        }
        timeIsUp = true;
        idle.wakeAll();
        assertThat(leaver.join()).isFalse();
        S nobody = sleepers.pollFirst();
        newcomer = putToSleep(() -> Long.MAX_VALUE);
        return nobody;
    }

    /** The future tells whether the worker woke as the searcher. */
    private CompletableFuture<Boolean> putToSleep(LongSupplier nanosLeft) {
        var woken = new CompletableFuture<Boolean>();
        var worker = new Thread(() -> woken.complete(idle.sleep(new Sleeper(nanosLeft), false)));
        worker.setDaemon(true);
        worker.start();
        eventually(() -> worker.getState() == Thread.State.WAITING);
        return woken;
    }

    private boolean hasWork() {
        return queued;
    }
}
