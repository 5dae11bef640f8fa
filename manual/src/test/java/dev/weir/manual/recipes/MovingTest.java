package dev.weir.manual.recipes;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.manual.YamlExamples;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

class MovingTest {

    private static final Recipe RECIPE = new Recipe("moving.md");

    private final Gate gate = new Gate();
    private final AtomicInteger finished = new AtomicInteger();

    static class Mail {
        @Async("mailExecutor")
        CompletableFuture<String> named() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }

        @Async
        CompletableFuture<String> plain() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    static Stream<Named<ApplicationContextRunner>> beforeAndAfter() {
        return Stream.of(
                Named.of(
                        "before",
                        YamlExamples.application()
                                .withUserConfiguration(Recipe.Async.class, RECIPE.members("setCorePoolSize"))),
                Named.of("after", RECIPE.application("mailExecutor")));
    }

    @ParameterizedTest
    @MethodSource("beforeAndAfter")
    void asyncMethodsRunOnTheSameThreads(ApplicationContextRunner application) {
        application.withBean(Mail.class).run(context -> {
            assertThat(context.getBean(Mail.class).named().get(30, SECONDS)).startsWith("mail-");
            assertThat(context.getBean(Mail.class).plain().get(30, SECONDS)).startsWith("mail-");
        });
    }

    @ParameterizedTest
    @MethodSource("beforeAndAfter")
    void thePoolQueuesThenGrowsThenRunsOnTheCaller(ApplicationContextRunner application) {
        application.run(context -> {
            AsyncTaskExecutor executor = context.getBean("mailExecutor", AsyncTaskExecutor.class);
            for (int i = 0; i < 52; i++) {
                executor.execute(gate::pass);
            }
            gate.awaitArrivals(2);
            assertThat(gate.arrivals()).isEqualTo(2);

            for (int i = 0; i < 6; i++) {
                executor.execute(gate::pass);
            }
            gate.awaitArrivals(8);

            assertThat(executor.submit(Thread::currentThread).get(30, SECONDS)).isSameAs(Thread.currentThread());
            gate.open();
        });
    }

    @EnableScheduling
    static class Sweeper {
        final CompletableFuture<String> thread = new CompletableFuture<>();

        @Scheduled(initialDelay = 0)
        void sweep() {
            thread.complete(Thread.currentThread().getName());
        }
    }

    @Test
    void scheduledMethodsRunOnTheSameThreads() {
        var before = YamlExamples.application().withUserConfiguration(RECIPE.members("setPoolSize"));

        for (ApplicationContextRunner application : List.of(before, RECIPE.application("taskScheduler"))) {
            application
                    .withUserConfiguration(Sweeper.class)
                    .run(context -> assertThat(
                                    context.getBean(Sweeper.class).thread.get(30, SECONDS))
                            .startsWith("jobs-"));
        }
    }

    @Test
    void theFixedThreadPoolRefusesNothing() throws InterruptedException {
        assertThat(acceptedByAndThenShutDown("newFixedThreadPool")).isEqualTo(10_010);
    }

    @Test
    void thePoolThatIsBuiltInCodeIsBounded() throws InterruptedException {
        assertThat(acceptedByAndThenShutDown("builder")).isEqualTo(10_004);
    }

    @Test
    void theConfiguredPoolIsBoundedAndFinishesItsTasksAtShutdown() {
        RECIPE.application("thumbnails")
                .run(context -> assertThat(acceptedBy(context.getBean("thumbnails", ExecutorService.class)))
                        .isEqualTo(10_004));

        assertThat(finished).hasValue(10_004);
    }

    private int acceptedByAndThenShutDown(String block) throws InterruptedException {
        ExecutorService executor = (ExecutorService) RECIPE.run(block, fixture -> {});
        int accepted = acceptedBy(executor);
        executor.shutdown();
        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(finished).hasValue(accepted);
        return accepted;
    }

    private int acceptedBy(ExecutorService executor) {
        int accepted = 0;
        try {
            for (; accepted < 10_010; accepted++) {
                executor.execute(() -> {
                    gate.pass();
                    finished.incrementAndGet();
                });
            }
        } catch (RejectedExecutionException full) {
            assertThat(full).hasMessageContaining("thumbnails");
        }
        gate.awaitArrivals(4);
        assertThat(gate.arrivals()).isEqualTo(4);
        gate.open();
        return accepted;
    }
}
