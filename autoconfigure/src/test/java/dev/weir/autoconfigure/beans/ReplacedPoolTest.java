package dev.weir.autoconfigure.beans;

import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

class ReplacedPoolTest {

    @EnableAsync
    static class Mail {
        @Async("mailPool")
        public CompletableFuture<String> send() {
            return CompletableFuture.completedFuture(threadName());
        }
    }

    private final ApplicationContextRunner application = withWeir("pools.mailPool.max-size=1")
            .withUserConfiguration(Mail.class)
            .withBean("mailPool", SyncTaskExecutor.class);

    @Test
    void anExecutorWithAPoolsNameWinsWhereOverridingIsAllowed() {
        application.withAllowBeanDefinitionOverriding(true).run(context -> {
            assertThat(context.getBean(Mail.class).send()).isCompletedWithValue(threadName());
            assertThat(context.getBean("mail-pool")).isInstanceOf(SyncTaskExecutor.class);
            assertThat(context.getBean(ExecutorRegistry.class).all()).isEmpty();
        });
    }

    @Test
    void otherwiseStartUpStopsAndShowsTheSwitch() {
        application.run(context -> assertThat(context)
                .getFailure()
                .hasMessageContainingAll("allow-bean-definition-overriding", "weir.pools.mailPool.max-size"));
    }
}
