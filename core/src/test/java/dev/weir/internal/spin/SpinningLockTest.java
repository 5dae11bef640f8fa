package dev.weir.internal.spin;

import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SpinningLockTest {

    private final SpinningLock lock = new SpinningLock();

    @Test
    void aThreadThatOutwaitsItsSpinParksAndGetsTheLockOnceItIsFree() throws Exception {
        FutureTask<Integer> holds = new FutureTask<>(() -> {
            lock.lock();
            try {
                return lock.getHoldCount();
            } finally {
                lock.unlock();
            }
        });
        Thread waiter = new Thread(holds);

        lock.lock();
        try {
            waiter.start();
            eventually(() -> lock.hasQueuedThread(waiter));
            assertThat(holds).isNotDone();
        } finally {
            lock.unlock();
        }

        assertThat(holds.get(10, SECONDS)).isOne();
    }
}
