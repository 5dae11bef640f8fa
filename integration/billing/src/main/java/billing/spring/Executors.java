package billing.spring;

import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring's executors. The build for Weir leaves this class out. Each is destroyed before what its tasks use. */
@Configuration(proxyBeanMethods = false)
class Executors {

    @Bean
    @DependsOn("writes")
    ThreadPoolTaskExecutor pricing(List<TaskDecorator> decorators) {
        return executor(decorators);
    }

    @Bean
    @DependsOn("entries")
    ThreadPoolTaskExecutor writes(List<TaskDecorator> decorators) {
        return executor(decorators);
    }

    @Bean
    ThreadPoolTaskScheduler jobs() {
        return new ThreadPoolTaskScheduler();
    }

    private static ThreadPoolTaskExecutor executor(List<TaskDecorator> decorators) {
        var executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(4);
        executor.setTaskDecorator(new CompositeTaskDecorator(decorators));
        executor.setWaitForTasksToCompleteOnShutdown(true);
        executor.setAwaitTerminationSeconds(20);
        return executor;
    }
}
