package dev.weir.autoconfigure.routing;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/** Keeps plain {@code @Scheduled} methods off a scheduled pool that is the application's only {@link TaskScheduler}. */
final class DefaultSchedulerGuard implements SchedulingConfigurer, Ordered, DisposableBean {

    private final BeansWithoutPools beans;
    private final TaskSchedulerRouter router = new TaskSchedulerRouter();

    DefaultSchedulerGuard(ConfigurableListableBeanFactory beans) {
        this.beans = new BeansWithoutPools(beans);
        router.setBeanFactory(this.beans);
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
        if (registrar.getScheduler() instanceof TaskSchedulerRouter && beans.hasOnlyPools(TaskScheduler.class)) {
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
}
