package dev.weir.frameworks;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The kinds of executor bean that an application has before it moves to Weir. Their threads are named as a pool's are. */
public enum Replaced {
    TASK_EXECUTOR("standard"),
    TASK_SCHEDULER("scheduled"),
    JDK_POOL("standard"),
    JDK_SCHEDULER("scheduled");

    final String poolType;

    Replaced(String poolType) {
        this.poolType = poolType;
    }

    RootBeanDefinition define(String name, int threads) {
        var factory = new CustomizableThreadFactory(name + "-");
        return switch (this) {
            case TASK_EXECUTOR -> spring(ThreadPoolTaskExecutor.class, "corePoolSize", threads);
            case TASK_SCHEDULER -> spring(ThreadPoolTaskScheduler.class, "poolSize", threads);
            case JDK_POOL -> jdk(ExecutorService.class, () -> Executors.newFixedThreadPool(threads, factory));
            case JDK_SCHEDULER ->
                jdk(ScheduledExecutorService.class, () -> Executors.newScheduledThreadPool(threads, factory));
        };
    }

    private static RootBeanDefinition spring(Class<?> type, String sizeProperty, int threads) {
        var definition = new RootBeanDefinition(type);
        definition.getPropertyValues().add(sizeProperty, threads);
        return definition;
    }

    private static <T> RootBeanDefinition jdk(Class<T> type, Supplier<T> executor) {
        var definition = new RootBeanDefinition(type, executor);
        definition.setDestroyMethodName("shutdownNow");
        return definition;
    }
}
