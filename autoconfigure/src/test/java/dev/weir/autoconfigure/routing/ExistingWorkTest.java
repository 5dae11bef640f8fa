package dev.weir.autoconfigure.routing;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Work that names no pool runs where it would without Weir. */
class ExistingWorkTest {

    @EnableAsync
    @EnableScheduling
    @Configuration(proxyBeanMethods = false)
    static class Enabled {}

    static class Worker {

        @Async
        CompletableFuture<String> where() {
            return CompletableFuture.completedFuture(threadName());
        }
    }

    static class Ticker {

        final CompletableFuture<String> plain = new CompletableFuture<>();

        @Scheduled(fixedDelay = 60_000)
        void tick() {
            plain.complete(threadName());
        }
    }

    @RestController
    static class Pages {

        @GetMapping("/where")
        Callable<String> where() {
            return Applications::threadName;
        }
    }

    static Stream<Named<ApplicationContextRunner>> applications() {
        var own = new CustomizableThreadFactory("own-");
        var boot = Applications.withoutWeir()
                .withUserConfiguration(Enabled.class)
                .withBean(Worker.class)
                .withBean(Ticker.class);
        return Stream.of(
                Named.of("Boot's executors", boot),
                Named.of("a task executor", boot.withBean("own", ThreadPoolTaskExecutor.class)),
                Named.of("a task scheduler", boot.withBean("own", ThreadPoolTaskScheduler.class)),
                Named.of(
                        "an executor service",
                        boot.withBean(ExecutorService.class, () -> Executors.newSingleThreadExecutor(own))),
                Named.of(
                        "an executor named taskExecutor",
                        boot.withBean(
                                "taskExecutor",
                                Executor.class,
                                () -> task -> own.newThread(task).start())),
                Named.of(
                        "a scheduled executor service",
                        boot.withBean(
                                ScheduledExecutorService.class,
                                () -> Executors.newSingleThreadScheduledExecutor(own),
                                bean -> bean.setDestroyMethodName("shutdownNow"))));
    }

    @ParameterizedTest
    @MethodSource("applications")
    void declaringPoolsMovesNoPlainAsyncOrScheduledMethod(ApplicationContextRunner application) {
        List<String> before = threadsOf(application);
        var withWeir = application.withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class));

        assertThat(threadsOf(withWeir.withPropertyValues("weir.pools.a.max-size=1")))
                .isEqualTo(before);
        assertThat(threadsOf(withWeir.withPropertyValues("weir.pools.a.type=scheduled")))
                .isEqualTo(before);
        assertThat(threadsOf(withWeir.withPropertyValues("weir.pools.a.type=scheduled", "weir.pools.b.type=scheduled")))
                .isEqualTo(before);
    }

    @ParameterizedTest
    @MethodSource("applications")
    void theDefaultPoolTakesPlainAsyncMethodsOnly(ApplicationContextRunner application) {
        String scheduler = threadsOf(application).get(1);

        assertThat(threadsOf(application
                        .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
                        .withPropertyValues("weir.pools.all-else.type=scheduled", "weir.default-pool=allElse")))
                .containsExactly("all-else-", scheduler);
    }

    @ParameterizedTest
    @CsvSource({"'', task-", "a, a-"})
    void mvcMovesOnlyToTheDefaultPool(String defaultPool, String thread) {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        WeirAutoConfiguration.class,
                        TaskExecutionAutoConfiguration.class,
                        WebMvcAutoConfiguration.class))
                .withPropertyValues("weir.pools.a.max-size=1", "weir.default-pool=" + defaultPool)
                .withBean(Pages.class)
                .run(context -> {
                    var response = MockMvcBuilders.webAppContextSetup(context)
                            .build()
                            .perform(get("/where"))
                            .andReturn();
                    assertThat(response.getAsyncResult(10_000)).asString().startsWith(thread);
                });
    }

    /** Comes after Weir's, as those of other libraries do. */
    @EnableAsync
    @EnableScheduling
    @AutoConfiguration(after = WeirAutoConfiguration.class)
    static class Library {}

    static class Failing {
        @Async
        void fail() {
            throw new IllegalStateException("on purpose");
        }
    }

    @Test
    void anotherAutoConfigurationCanEnableAsyncAndScheduling() {
        withWeir("pools.general.max-size=1", "pools.jobs.type=scheduled", "default-pool=general")
                .withConfiguration(AutoConfigurations.of(Library.class))
                .withBean(Failing.class)
                .withBean(Ticker.class)
                .run(context -> {
                    context.getBean(Failing.class).fail();

                    assertThat(tasksAtRest(pool(context, "general")).failed()).isOne();
                    assertThat(context.getBean(Ticker.class).plain.get(10, SECONDS))
                            .doesNotStartWith("jobs-");
                });
    }

    @Test
    void anAsyncPostProcessorOfTheApplicationsOwnKeepsItsExecutor() {
        withWeir("pools.general.max-size=1", "default-pool=general")
                .withBean(AsyncAnnotationBeanPostProcessor.class, () -> {
                    var processor = new AsyncAnnotationBeanPostProcessor();
                    processor.setExecutor(new SimpleAsyncTaskExecutor("own-"));
                    return processor;
                })
                .withBean(Worker.class)
                .run(context -> assertThat(context.getBean(Worker.class).where().get(10, SECONDS))
                        .startsWith("own-"));
    }

    @Test
    void anUnknownDefaultPoolStopsStartUp() {
        withWeir("pools.orders.max-size=1", "default-pool=order")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("default-pool with value 'order'", "there are [orders]"));
    }

    private static List<String> threadsOf(ApplicationContextRunner application) {
        List<String> threads = new ArrayList<>();
        application.run(context -> {
            threads.add(context.getBean(Worker.class).where().get(10, SECONDS));
            threads.add(context.getBean(Ticker.class).plain.get(10, SECONDS));
        });
        return threads.stream().map(name -> name.replaceAll("\\d", "")).toList();
    }
}
