package dev.weir.autoconfigure.routing;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;

@ExtendWith(OutputCaptureExtension.class)
class AsyncMethodTest {

    private final List<String> failures = new CopyOnWriteArrayList<>();

    private final ApplicationContextRunner application = withWeir(
                    "pools.mail.max-size=1", "pools.mail.queue-capacity=1")
            .withUserConfiguration(Enabled.class)
            .withBean(TaskListener.class, () -> new TaskListener() {
                @Override
                public void afterTask(TaskInfo task, Throwable failure) {
                    failures.add(task.name() + " " + failure);
                }
            });

    @EnableAsync
    @Configuration(proxyBeanMethods = false)
    static class Enabled {}

    static class Mailer {

        @Async("${mailer.pool:mail}")
        void fire(Callable<?> work) throws Exception {
            work.call();
        }

        @Async("${mailer.pool:mail}")
        Future<Object> future(Callable<?> work) throws Exception {
            return CompletableFuture.completedFuture(work.call());
        }

        @Async("${mailer.pool:mail}")
        CompletableFuture<Object> completable(Callable<?> work) throws Exception {
            return CompletableFuture.completedFuture(work.call());
        }

        @Async
        void plain(Callable<?> work) throws Exception {
            work.call();
        }
    }

    private static Object bounce() throws IOException {
        throw new IOException("mailbox is full");
    }

    @ParameterizedTest
    @CsvSource({"fire, mail", "future, mail", "completable, mail", "fire, own", "future, own", "completable, own"})
    void aFailureIsLoggedOnceAndCountedUnderTheMethodsName(String method, String poolName, CapturedOutput output) {
        application
                .withPropertyValues("mailer.pool=" + poolName)
                .withBean(Mailer.class)
                .withBean(
                        "own",
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("own").build())
                .run(context -> {
                    Future<?> future = call(context.getBean(Mailer.class), method, AsyncMethodTest::bounce);

                    PoolSnapshot.Tasks tasks = tasksAtRest(pool(context, poolName));
                    assertThat(tasks.submitted()).isOne();
                    assertThat(tasks.failed()).isOne();
                    assertThat(output.getAll())
                            .containsOnlyOnce("java.io.IOException: mailbox is full")
                            .contains("Mailer." + method);
                    if (future != null) {
                        assertThatThrownBy(future::get).cause().isInstanceOf(IOException.class);
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fire", "future", "completable"})
    void aListenerIsGivenTheMethodsOwnException(String method) {
        application.withBean(Mailer.class).run(context -> {
            call(context.getBean(Mailer.class), method, AsyncMethodTest::bounce);

            tasksAtRest(pool(context, "mail"));
            assertThat(failures).containsExactly("Mailer." + method + " java.io.IOException: mailbox is full");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"future", "completable"})
    void cancellingFreesThePlaceOrInterrupts(String method) {
        application.withBean(Mailer.class).run(context -> {
            Mailer mailer = context.getBean(Mailer.class);
            var started = new CountDownLatch(1);
            Future<?> running = call(mailer, method, () -> {
                started.countDown();
                return new CompletableFuture<>().get();
            });
            await(started);

            call(mailer, method, () -> "cancelled").cancel(false);
            Future<?> next = call(mailer, method, () -> "took the slot");
            assertThatExceptionOfType(TaskRejectedException.class)
                    .isThrownBy(() -> call(mailer, method, () -> "too many"));
            running.cancel(true);

            assertThat(next.get(10, SECONDS)).isEqualTo("took the slot");
            PoolSnapshot.Tasks tasks = tasksAtRest(pool(context, "mail"));
            assertThat(tasks.cancelled()).isEqualTo(2);
            assertThat(tasks.failed()).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"future", "completable"})
    void aDiscardedCallsFutureFails(String method) {
        application
                .withBean(Mailer.class)
                .withPropertyValues("weir.pools.mail.rejection-policy=discard", "weir.pools.mail.queue-capacity=0")
                .run(context -> {
                    CountDownLatch release = occupy(pool(context, "mail"));
                    Future<?> dropped = call(context.getBean(Mailer.class), method, () -> 1);
                    release.countDown();

                    assertThatThrownBy(() -> dropped.get(10, SECONDS))
                            .hasCauseInstanceOf(RejectedExecutionException.class);
                });
    }

    record Configurer(@Qualifier("mail") Executor getAsyncExecutor, BlockingQueue<String> handled)
            implements AsyncConfigurer {

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, method, arguments) -> handled.add(method.getName() + ": " + failure.getMessage());
        }
    }

    @Test
    void anAsyncConfigurerKeepsItsHandlerAndCanChooseAPool() {
        BlockingQueue<String> handled = new LinkedBlockingQueue<>();
        application
                .withBean(Mailer.class)
                .withBean("handled", BlockingQueue.class, () -> handled)
                .withBean(Configurer.class)
                .run(context -> {
                    context.getBean(Mailer.class).plain(AsyncMethodTest::bounce);

                    assertThat(tasksAtRest(pool(context, "mail")).failed()).isOne();
                    assertThat(handled).containsExactly("plain: mailbox is full");
                });
    }

    @Test
    void springStillLogsForAMethodThatIsNotOnAPool(CapturedOutput output) {
        application.withBean(Mailer.class).run(context -> {
            context.getBean(Mailer.class).plain(AsyncMethodTest::bounce);

            eventually(() -> output.getAll().contains("mailbox is full"));
            assertThat(output).contains("SimpleAsyncUncaughtExceptionHandler");
            assertThat(pool(context, "mail").snapshot().tasks().submitted()).isZero();
        });
    }

    @Test
    void otherAdviceStillRunsInsideTheTask() {
        var adviceThread = new CompletableFuture<String>();
        var proxy = new ProxyFactory(new Mailer());
        proxy.addAdvice((MethodInterceptor) invocation -> {
            adviceThread.complete(threadName());
            return invocation.proceed();
        });
        application.withBean(Mailer.class, () -> (Mailer) proxy.getProxy()).run(context -> {
            context.getBean(Mailer.class).fire(() -> 1);

            assertThat(adviceThread.get(10, SECONDS)).startsWith("mail-");
        });
    }

    private static Future<?> call(Mailer mailer, String method, Callable<?> work) throws Exception {
        if (method.equals("fire")) {
            mailer.fire(work);
            return null;
        }
        return method.equals("future") ? mailer.future(work) : mailer.completable(work);
    }
}
