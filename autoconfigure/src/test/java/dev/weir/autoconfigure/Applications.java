package dev.weir.autoconfigure;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.PoolType;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** A small application with Weir and Boot's own executors, and ways to wait for its pools. */
public final class Applications {

    private Applications() {}

    public static ApplicationContextRunner withoutWeir() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class));
    }

    /** Properties are given without their leading {@code weir.}. */
    public static ApplicationContextRunner withWeir(String... properties) {
        var runner = withoutWeir().withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class));
        for (String property : properties) {
            runner = runner.withPropertyValues("weir." + property);
        }
        return runner;
    }

    public static ManagedExecutor pool(ApplicationContext context, String name) {
        return context.getBean(name, ManagedExecutor.class);
    }

    public static PoolSnapshot.Tasks tasksAtRest(ManagedExecutor pool) {
        eventually(pool::isQuiet);
        return pool.snapshot().tasks();
    }

    public static void eventually(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().pollInterval(Duration.ofMillis(2)).until(condition);
    }

    public static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(10, SECONDS)).as("latch opened").isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Holds one worker until the returned latch is counted down. */
    public static CountDownLatch occupy(ManagedExecutor pool) {
        var started = new CountDownLatch(1);
        var release = new CountDownLatch(1);
        pool.execute(() -> {
            started.countDown();
            await(release);
        });
        await(started);
        return release;
    }

    public static String threadName() {
        return Thread.currentThread().getName();
    }

    /** Adds a scheduled pool that is built in code, as a bean of this name. */
    public static UnaryOperator<ApplicationContextRunner> scheduledPoolBean(String name) {
        return runner -> runner.withBean(
                name,
                ManagedExecutor.class,
                () -> ManagedExecutor.builder(name).type(PoolType.SCHEDULED).build());
    }
}
