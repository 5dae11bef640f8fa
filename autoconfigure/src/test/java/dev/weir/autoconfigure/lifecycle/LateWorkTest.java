package dev.weir.autoconfigure.lifecycle;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Work that reaches a pool after the first drain, while other beans stop and are destroyed. */
@ExtendWith(OutputCaptureExtension.class)
class LateWorkTest {

    private final Database database = new Database();

    private final ApplicationContextRunner application = withWeir("pools.mail.max-size=1", "pools.other.max-size=1")
            .withUserConfiguration(Enabled.class)
            .withBean("database", Database.class, () -> database);

    @EnableAsync
    @Configuration(proxyBeanMethods = false)
    static class Enabled {

        @Bean(defaultCandidate = false, destroyMethod = "shutdown")
        ManagedExecutor own() {
            return ManagedExecutor.builder("own").build();
        }
    }

    static class Database implements DisposableBean {
        final List<String> rows = new CopyOnWriteArrayList<>();
        final Thread closer = Thread.currentThread();
        volatile boolean open = true;

        /** As late as can be: once the closing thread waits for the pools, or has gone ahead and closed this. */
        void insert(String row) {
            eventually(() -> !open || isInDrain(closer));
            if (open) {
                rows.add(row);
            }
        }

        private static boolean isInDrain(Thread thread) {
            return Arrays.stream(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().equals(Drain.class.getName()));
        }

        @Override
        public void destroy() {
            open = false;
        }
    }

    static class Writer {
        private final Database database;

        Writer(Database database) {
            this.database = database;
        }

        @Async("${writer.pool:mail}")
        void write(String row) {
            database.insert(row);
        }
    }

    record Buffer(Runnable flush) {
        @PreDestroy
        void close() {
            flush.run();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class ThroughInjectedPools {
        @Bean
        Buffer configured(@Qualifier("mail") Executor pool, Database database) {
            return new Buffer(() -> pool.execute(() -> database.insert("configured")));
        }

        @Bean
        Buffer built(@Qualifier("own") Executor pool, Database database) {
            return new Buffer(() -> pool.execute(() -> database.insert("built")));
        }
    }

    @Test
    void anInsertThatNobodyWaitsForReachesTheDatabaseBeforeItCloses(CapturedOutput output) {
        application.withUserConfiguration(ThroughInjectedPools.class).run(context -> {
            List<ManagedExecutor> pools =
                    context.getBean(ExecutorRegistry.class).all();

            context.close();

            assertThat(database.rows).containsExactlyInAnyOrder("configured", "built");
            assertThat(database.open).isFalse();
            assertThat(pools).hasSize(3).allMatch(ManagedExecutor::isTerminated);
            assertThat(output).doesNotContain("WARN");
        });
    }

    /** Spring destroys these in reverse order, so the buffer is last. */
    @Configuration(proxyBeanMethods = false)
    static class BesideWrappers {
        @Bean
        Buffer buffer(@Qualifier("mail") Executor pool, Database database) {
            return new Buffer(() -> pool.execute(() -> database.insert("flushed")));
        }

        @Bean
        ExecutorService wrapper(@Qualifier("mail") ExecutorService pool) {
            return Executors.unconfigurableExecutorService(pool);
        }

        @Bean
        ExecutorService outerWrapper(@Qualifier("wrapper") ExecutorService wrapper) {
            return Executors.unconfigurableExecutorService(wrapper);
        }

        @Bean
        ExecutorService noWrapper(@Qualifier("mail") ExecutorService pool) {
            return Executors.newFixedThreadPool(1);
        }
    }

    @Test
    void aBeanThatWrapsAPoolDoesNotShutItDownEarly() {
        application.withUserConfiguration(BesideWrappers.class).run(context -> {
            ExecutorService noWrapper = context.getBean("noWrapper", ExecutorService.class);

            context.close();

            assertThat(database.rows).containsExactly("flushed");
            assertThat(noWrapper.isShutdown()).isTrue();
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class ThroughAnAsyncMethod {
        @Bean
        Buffer buffer(Writer writer) {
            return new Buffer(() -> writer.write("flushed"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mail", "own", ""})
    void anAsyncMethodCanFirstBeCalledByABeanThatIsBeingDestroyed(String pool) {
        application
                .withPropertyValues("writer.pool=" + pool, "weir.default-pool=other")
                .withBean(Writer.class)
                .withUserConfiguration(ThroughAnAsyncMethod.class)
                .run(ConfigurableApplicationContext::close);

        assertThat(database.rows).containsExactly("flushed");
    }

    static class Mailer {
        @Async("mail")
        void send(CompletableFuture<String> sentOn) {
            sentOn.complete(threadName());
        }
    }

    @Test
    void aTaskThatBootsExecutorAwaitsCanCallAnAsyncMethod() {
        var sentOn = new CompletableFuture<String>();
        application
                .withPropertyValues(
                        "spring.task.execution.shutdown.await-termination=true",
                        "spring.task.execution.shutdown.await-termination-period=10s")
                .withBean(Mailer.class)
                .run(context -> {
                    Mailer mailer = context.getBean(Mailer.class);
                    var boots = context.getBean("applicationTaskExecutor", ThreadPoolTaskExecutor.class);
                    boots.execute(() -> {
                        eventually(boots.getThreadPoolExecutor()::isShutdown);
                        mailer.send(sentOn);
                    });
                });

        assertThat(sentOn.getNow("not sent")).startsWith("mail-");
    }

    /** Stops in phase 0, long after the first drain. */
    record Listener(Writer writer) implements Lifecycle {
        @Override
        public void start() {}

        @Override
        public void stop() {
            writer.write("last message");
        }

        @Override
        public boolean isRunning() {
            return true;
        }
    }

    @Test
    void aListenerCanSubmitAsItStops() {
        application.withBean(Writer.class).withBean(Listener.class).run(ConfigurableApplicationContext::close);

        assertThat(database.rows).containsExactly("last message");
    }

    @Test
    void allWaitsShareOneTimeoutAndAnIdlePoolOutlivesIt(CapturedOutput output) {
        var stuck = new CountDownLatch(1);
        var answer = new CompletableFuture<String>();
        var pools = new CompletableFuture<ExecutorRegistry>();
        Function<String, ManagedExecutor> find = name -> pools.join().find(name).orElseThrow();
        var secondWait = new CompletableFuture<Long>();
        application
                .withPropertyValues("weir.shutdown-timeout=1s")
                .withBean(
                        "last",
                        Buffer.class,
                        () -> new Buffer(() -> {
                            secondWait.obtrudeValue(System.nanoTime() - secondWait.join());
                            answer.complete(find.apply("own")
                                    .supplyAsync(() -> "accepted")
                                    .join());
                        }))
                .withBean(
                        "second",
                        Buffer.class,
                        () -> new Buffer(() -> {
                            find.apply("other").submit(() -> stuck.await(10, SECONDS));
                            secondWait.complete(System.nanoTime());
                        }))
                .withBean(
                        "first",
                        Buffer.class,
                        () -> new Buffer(() -> find.apply("mail").submit(() -> stuck.await(10, SECONDS))))
                .run(context -> pools.complete(context.getBean(ExecutorRegistry.class)));

        assertThat(Duration.ofNanos(secondWait.join())).isLessThan(Duration.ofSeconds(1));
        assertThat(answer).isCompletedWithValue("accepted");
        assertThat(output)
                .contains("Pool 'mail' stopped at the weir.shutdown-timeout of 1s", "Pool 'other' stopped at the");
    }

    @Configuration(proxyBeanMethods = false)
    static class FailingStart {
        @Bean
        Object broken(
                @Qualifier("mail") ManagedExecutor mail,
                @Qualifier("own") ManagedExecutor own,
                ExecutorRegistry registry,
                Started started) {
            ManagedExecutor noBean = ManagedExecutor.builder("no-bean").build();
            registry.register(noBean);
            started.pools().addAll(List.of(mail, own, noBean));
            started.pools().forEach(pool -> pool.submit(() -> new CompletableFuture<>().get()));
            throw new IllegalStateException("on purpose");
        }
    }

    record Started(List<ManagedExecutor> pools) {}

    @Test
    void aFailedStartEndsEveryPoolWithoutWaiting(CapturedOutput output) {
        var started = new Started(new CopyOnWriteArrayList<>());
        application
                .withBean(Started.class, () -> started)
                .withUserConfiguration(FailingStart.class)
                .run(context -> assertThat(context).getFailure().hasRootCauseMessage("on purpose"));

        assertThat(started.pools())
                .hasSize(3)
                .allSatisfy(
                        pool -> assertThat(pool.awaitTermination(10, SECONDS)).isTrue());
        assertThat(output).doesNotContain("Waiting up to");
    }

    @Test
    void aBeanOfAnotherScopeGetsNoDestructionCallback() {
        List<String> callbacks = new CopyOnWriteArrayList<>();
        var scope = new SimpleThreadScope() {
            @Override
            public void registerDestructionCallback(String name, Runnable callback) {
                callbacks.add(name);
            }
        };
        application
                .withInitializer(context -> context.getBeanFactory().registerScope("thread", scope))
                .withBean("cart", Object.class, Object::new, bean -> bean.setScope("thread"))
                .run(context -> assertThat(context.getBean("cart")).isNotNull());

        assertThat(callbacks).isEmpty();
    }
}
