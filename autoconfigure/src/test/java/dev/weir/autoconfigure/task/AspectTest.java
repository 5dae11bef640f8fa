package dev.weir.autoconfigure.task;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.scheduledPoolBean;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Pool beans, configured or the application's own, behind both kinds of proxy. */
@ExtendWith(OutputCaptureExtension.class)
class AspectTest {

    @Aspect
    static class Audit {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Before("execution(* java.util.concurrent.Executor.execute(..))"
                + " || execution(* java.util.concurrent.ExecutorService.submit(..))")
        void record(JoinPoint call) {
            calls.add(call.getSignature().getName());
        }
    }

    @EnableAsync
    @EnableScheduling
    static class Work {
        final CompletableFuture<String> onPool = new CompletableFuture<>();
        final CompletableFuture<String> plain = new CompletableFuture<>();

        @Scheduled(fixedDelay = 60_000, scheduler = "${work.pool}")
        void sweep() {
            onPool.complete(threadName());
        }

        @Scheduled(fixedDelay = 60_000)
        void tick() {
            plain.complete(threadName());
        }
    }

    static class Mailer {
        @Async("${work.pool}")
        void send() {
            throw new IllegalStateException("on purpose");
        }
    }

    @ParameterizedTest
    @CsvSource({"true, jobs", "false, jobs", "true, own", "false, own"})
    void aPoolWorksInFullAndItsAspectRuns(boolean cglib, String name, CapturedOutput output) {
        withWeir("pools.jobs.type=scheduled", "pools.plain.max-size=1")
                .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
                .withPropertyValues("spring.aop.proxy-target-class=" + cglib, "work.pool=" + name)
                .with(scheduledPoolBean("own"))
                .withBean(Audit.class)
                .withBean(Work.class)
                .withBean(Mailer.class)
                .run(context -> {
                    ManagedExecutor pool = pool(context, name);
                    List<String> calls = context.getBean(Audit.class).calls;
                    Work work = context.getBean(Work.class);
                    assertThat(AopUtils.isCglibProxy(pool(context, "plain"))).isEqualTo(cglib);
                    assertThat(work.onPool.get(10, SECONDS)).startsWith(name + "-");
                    assertThat(work.plain.get(10, SECONDS)).doesNotStartWith("jobs-");

                    assertThat(CompletableFuture.supplyAsync(Applications::threadName, pool)
                                    .get(10, SECONDS))
                            .startsWith(name + "-");
                    assertThat(calls).containsExactly("execute");

                    context.getBean(Mailer.class).send();
                    eventually(() -> pool.snapshot().tasks().failed() == 1);
                    assertThat(calls).containsExactly("execute", "submit");
                    assertThat(pool.diagnose().toString()).contains("Mailer.send", "Work.sweep");

                    pool.supplyAsync(() -> 1).thenApplyAsync(one -> one, pool).get(10, SECONDS);
                    assertThat(calls).containsExactly("execute", "submit", "execute");
                    assertThat(output).doesNotContain("CglibAopProxy");

                    List<ManagedExecutor> all =
                            context.getBean(ExecutorRegistry.class).all();
                    Future<?> late = ((ManagedScheduledExecutor) pool).schedule(() -> {}, 50, MILLISECONDS);
                    context.close();
                    assertThat(late).succeedsWithin(Duration.ZERO);
                    assertThat(all).hasSize(3).allMatch(ManagedExecutor::isTerminated);
                });
    }

    @Test
    void aPoolThatNoAspectAppliesToIsNotProxied() {
        ManagedExecutor own = ManagedExecutor.builder("own").build();
        withWeir()
                .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
                .withBean("own", ManagedExecutor.class, () -> own)
                .run(context -> assertThat(pool(context, "own")).isSameAs(own));
    }
}
