package dev.weir.autoconfigure.otherpools;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static dev.weir.PoolSetting.QUEUE_CAPACITY;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The JDK's pools, bare or inside Spring's. Spring's are changed through its setters, so that its getters stay true. */
final class JdkPools {

    private JdkPools() {}

    static Optional<OtherPool> of(String name, @Nullable Object bean) {
        try {
            return Optional.ofNullable(describe(name, bean));
        } catch (IllegalStateException notInitialized) {
            return Optional.empty();
        }
    }

    private static @Nullable OtherPool describe(String name, @Nullable Object bean) {
        if (bean instanceof ThreadPoolTaskExecutor spring) {
            return taskExecutor(name, spring);
        }
        if (bean instanceof ThreadPoolTaskScheduler spring) {
            ThreadPoolExecutor pool = spring.getScheduledThreadPoolExecutor();
            return new OtherPool(name, "thread-pool-task-scheduler", () -> read(pool))
                    .size(CORE_SIZE, pool::getCorePoolSize, spring::setPoolSize);
        }
        if (bean instanceof ScheduledThreadPoolExecutor pool) {
            return new OtherPool(name, "scheduled-thread-pool-executor", () -> read(pool))
                    .size(CORE_SIZE, pool::getCorePoolSize, pool::setCorePoolSize);
        }
        if (bean instanceof ThreadPoolExecutor pool) {
            return new OtherPool(name, "thread-pool-executor", () -> read(pool))
                    .size(CORE_SIZE, pool::getCorePoolSize, pool::setCorePoolSize)
                    .size(MAX_SIZE, pool::getMaximumPoolSize, pool::setMaximumPoolSize)
                    .keepAlive(() -> keepAlive(pool), time -> pool.setKeepAliveTime(time.toNanos(), NANOSECONDS));
        }
        return null;
    }

    private static OtherPool taskExecutor(String name, ThreadPoolTaskExecutor spring) {
        ThreadPoolExecutor pool = spring.getThreadPoolExecutor();
        OtherPool other = new OtherPool(name, "thread-pool-task-executor", () -> read(pool))
                .size(CORE_SIZE, pool::getCorePoolSize, spring::setCorePoolSize)
                .size(MAX_SIZE, pool::getMaximumPoolSize, spring::setMaxPoolSize)
                .keepAlive(() -> keepAlive(pool), time -> spring.setKeepAliveSeconds(wholeSeconds(time)));
        Integer capacity = OtherPool.bounded(spring.getQueueCapacity());
        return capacity == null ? other : other.fixed(QUEUE_CAPACITY, capacity);
    }

    private static Duration keepAlive(ThreadPoolExecutor pool) {
        return Duration.ofNanos(pool.getKeepAliveTime(NANOSECONDS));
    }

    private static int wholeSeconds(Duration time) {
        if (time.toNanosPart() != 0) {
            throw new IllegalArgumentException("it takes whole seconds");
        }
        return Math.toIntExact(time.toSeconds());
    }

    private static OtherPool.Reading read(ThreadPoolExecutor pool) {
        return new OtherPool.Reading(
                OtherPool.state(pool.isShutdown(), pool.isTerminated()),
                pool.getPoolSize(),
                pool.getActiveCount(),
                pool.getLargestPoolSize(),
                pool.getQueue().size(),
                OtherPool.bounded(pool.getQueue().remainingCapacity()),
                pool.getCompletedTaskCount());
    }
}
