package dev.weir.autoconfigure.routing;

import dev.weir.ManagedScheduledExecutor;
import dev.weir.autoconfigure.task.SchedulerLifecycle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Spring's choice of a scheduler for each {@code @Scheduled} method, with two differences. A plain method stays off a
 * configured pool, even one that is the only {@link TaskScheduler}. And a pool from a {@code @Bean} method gets Weir's
 * adapter: Spring's hides failures, and makes each cron run an ordinary task, which would carry its scheduler's context.
 */
final class ScheduledMethodRouting implements SchedulingConfigurer, Ordered, DisposableBean {

    private final Map<ManagedScheduledExecutor, TaskScheduler> adapters = new ConcurrentHashMap<>();
    private final ConfigurableListableBeanFactory beans;
    private final SchedulerLifecycle lifecycle;

    private final TaskSchedulerRouter router = new TaskSchedulerRouter() {
        @Override
        protected TaskScheduler determineTargetScheduler(Runnable task) {
            return replaceSpringsAdapter(super.determineTargetScheduler(task));
        }
    };

    ScheduledMethodRouting(ConfigurableListableBeanFactory beans, SchedulerLifecycle lifecycle) {
        this.beans = beans;
        this.lifecycle = lifecycle;
        router.setBeanName(TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME);
        router.setBeanFactory(new BeansWithoutPools(beans));
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
        TaskScheduler scheduler = registrar.getScheduler();
        if (scheduler != null && scheduler.getClass() == TaskSchedulerRouter.class) {
            registrar.setTaskScheduler(router);
        }
    }

    /** First, so that a scheduler which the application sets itself wins. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void destroy() {
        router.destroy();
    }

    /** An adapter that is a bean is the application's choice, and may have its error handler. */
    private TaskScheduler replaceSpringsAdapter(TaskScheduler chosen) {
        if (chosen instanceof ConcurrentTaskScheduler adapter
                && adapter.getConcurrentExecutor() instanceof ManagedScheduledExecutor pool
                && !beans.getBeansOfType(TaskScheduler.class, false, false).containsValue(adapter)) {
            return adapters.computeIfAbsent(pool, lifecycle::adapt);
        }
        return chosen;
    }
}
