package dev.weir.autoconfigure.registry;

import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.PoolType;
import dev.weir.autoconfigure.properties.SettingText;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Polls some pools until all are idle. */
record IdleWait(List<ManagedExecutor> pools) {

    void await(Duration timeout) throws InterruptedException, TimeoutException {
        long start = System.nanoTime();
        while (!Quiescence.together(pools, IdleWait::isIdle)) {
            if (System.nanoTime() - start >= TimeUnit.NANOSECONDS.convert(timeout)) {
                List<String> busy = pools.stream()
                        .filter(pool -> !isIdle(pool))
                        .map(IdleWait::describe)
                        .toList();
                throw new TimeoutException("The pools are not idle after " + SettingText.format(timeout) + ": "
                        + (busy.isEmpty() ? "tasks keep arriving" : String.join("; ", busy)));
            }
            TimeUnit.MILLISECONDS.sleep(2);
        }
    }

    /**
     * A pool with a periodic task is never quiet. There it is enough that every task which has not ended counts as queued,
     * which one that is due does not while a thread is free for it.
     */
    private static boolean isIdle(ManagedExecutor pool) {
        if (pool.isQuiet()) {
            return true;
        }
        PoolSnapshot now = pool.snapshot();
        long unfinished = now.tasks().submitted() - now.tasks().ended();
        return now.settings().type() == PoolType.SCHEDULED
                && unfinished > 0
                && unfinished == now.queue().size()
                && now.threads().active() == 0
                && now.queue().oldestAge().isZero();
    }

    private static String describe(ManagedExecutor pool) {
        PoolSnapshot now = pool.snapshot();
        return "'" + now.name() + "' has " + now.threads().active() + " running and "
                + now.queue().size() + " queued";
    }
}
