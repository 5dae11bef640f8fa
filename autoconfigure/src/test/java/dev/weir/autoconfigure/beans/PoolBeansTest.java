package dev.weir.autoconfigure.beans;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.weir.ManagedExecutor;
import dev.weir.RejectionHandler;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Scope;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

class PoolBeansTest {

    record Injected(
            @Qualifier("product-detail") ManagedExecutor managed,
            @Qualifier("product-detail") ExecutorService service,
            @Qualifier("product-detail") Executor executor,
            @Qualifier("product-detail") AsyncTaskExecutor springs) {}

    @Test
    void aPoolInjectsByQualifierAsAnyOfItsTypes() {
        withWeir("defaults.queue-capacity=7", "pools.product-detail.max-size=3", "pools.other.max-size=1")
                .withBean(Injected.class)
                .run(context -> {
                    Injected beans = context.getBean(Injected.class);
                    assertThat(List.of(beans.service(), beans.executor(), beans.springs()))
                            .containsOnly(beans.managed());
                    assertThat(beans.managed().settings().maxSize()).isEqualTo(3);
                    assertThat(beans.managed().settings().queueCapacity()).isEqualTo(7);
                    assertThat(beans.service().submit(Applications::threadName).get())
                            .startsWith("product-detail-");
                });
    }

    record Unqualified(Executor orders, ManagedExecutor onlyPool) {}

    @Test
    void withoutAQualifierOnlyWeirsOwnTypeGetsAPool() {
        withWeir("pools.orders.max-size=1").withBean(Unqualified.class).run(context -> {
            assertThat(context.getBean(Unqualified.class).orders())
                    .isSameAs(context.getBean("applicationTaskExecutor"));
            assertThat(context.getBean(Unqualified.class).onlyPool()).isSameAs(pool(context, "orders"));
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aPoolCanRunOnVirtualThreads() {
        withWeir("defaults.core-size=2", "pools.calls.threads=virtual", "pools.calls.max-size=50,000")
                .run(context -> assertThat(pool(context, "calls")
                                .submit(() -> Thread.currentThread().toString())
                                .get())
                        .startsWith("VirtualThread"));
    }

    @Test
    void startsWithNoPools() {
        withWeir()
                .run(context -> assertThat(
                                context.getBean(ExecutorRegistry.class).all())
                        .isEmpty());
    }

    @Test
    void startsWithoutTheOptionalLibraries() {
        withWeir("pools.a.max-size=1")
                .withClassLoader(new FilteredClassLoader(
                        "io.micrometer",
                        "io.opentelemetry",
                        "org.springframework.web",
                        "org.springframework.cloud",
                        "org.springframework.security"))
                .run(context -> {
                    assertThat(pool(context, "a").supplyAsync(() -> 1).get()).isOne();
                });
    }

    @Test
    void everySpellingInTheFilesNamesTheOneBean() {
        withWeir("pools.mailExecutor.max-size=1")
                .run(context -> assertThat(pool(context, "mail-executor")).isSameAs(pool(context, "mailExecutor")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "environment"})
    void aPoolCannotTakeAnotherBeansName(String name) {
        withWeir("pools." + name + ".max-size=1")
                .withBean("orders", String.class, () -> "mine")
                .withAllowBeanDefinitionOverriding(true)
                .run(context -> assertThat(context)
                        .getFailure()
                        .isInstanceOf(InvalidConfigurationPropertyValueException.class)
                        .hasMessageContainingAll("another bean of that name", "weir.pools." + name + ".max-size"));
    }

    @Test
    void usesTheApplicationsListenerHandlerAndThreadFactory() {
        List<String> heard = new CopyOnWriteArrayList<>();
        withWeir(
                        "pools.a.max-size=1",
                        "pools.a.queue-capacity=0",
                        "pools.a.rejection-handler=inline",
                        "defaults.thread-factory=mine")
                .withBean(TaskListener.class, () -> new TaskListener() {
                    @Override
                    public void beforeTask(TaskInfo task) {
                        heard.add(task.pool() + " on " + threadName());
                    }
                })
                .withBean("inline", RejectionHandler.class, () -> RejectionHandler.RejectedTask::runHere)
                .withBean("mine", ThreadFactory.class, () -> new CustomizableThreadFactory("mine-"))
                .run(context -> {
                    CountDownLatch release = occupy(pool(context, "a"));
                    pool(context, "a").execute(release::countDown);
                    assertThat(heard).containsExactly("a on mine-1", "a on " + threadName());
                });
    }

    @Test
    void aMissingBeanIsReportedWithTheOnesThatWouldDo() {
        withWeir("pools.a.thread-factory=mien")
                .withBean("mine", ThreadFactory.class, Executors::defaultThreadFactory)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll(
                                "weir.pools.a.thread-factory with value 'mien'", "there are [mine", "property source"));
    }

    @Test
    void springsMethodsRejectWithSpringsException() {
        withWeir("pools.a.max-size=1", "pools.a.queue-capacity=0").run(context -> {
            var executor = context.getBean("a", AsyncTaskExecutor.class);
            CountDownLatch release = occupy(pool(context, "a"));
            List<Runnable> calls = List.of(
                    () -> executor.execute(() -> {}),
                    () -> executor.submit(() -> 1),
                    () -> executor.submitCompletable(() -> 1));

            assertThat(calls)
                    .allSatisfy(call -> assertThatExceptionOfType(TaskRejectedException.class)
                            .isThrownBy(call::run)
                            .withMessageContaining("'a'"));
            release.countDown();
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class OwnPools {

        @Bean
        ManagedExecutor reports() {
            return ManagedExecutor.builder("reports").build();
        }

        @Bean
        ExecutorService vague() {
            return ManagedExecutor.builder("vague").build();
        }

        @Bean
        ManagedExecutor view(@Qualifier("a") ManagedExecutor pool) {
            return pool.named("view");
        }

        @Bean
        @Scope("prototype")
        ManagedExecutor throwaway() {
            return ManagedExecutor.builder("throwaway").build();
        }
    }

    @Test
    void theRegistryListsEachSingletonPoolOnce() {
        withWeir("pools.a.max-size=1").withUserConfiguration(OwnPools.class).run(context -> {
            pool(context, "throwaway").shutdown();
            assertThat(context.getBean(ExecutorRegistry.class).all())
                    .extracting(ManagedExecutor::name)
                    .containsExactly("a", "reports", "vague");
        });
    }

    @Test
    void lazyInitialisationHidesNoPool() {
        withWeir("pools.a.max-size=1")
                .withUserConfiguration(OwnPools.class)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    List<String> seen = new ArrayList<>();
                    context.getBean(ExecutorRegistry.class).onPool(pool -> seen.add(pool.name()));
                    assertThat(seen).containsExactly("a", "reports");

                    context.getBean("vague");
                    assertThat(seen).containsExactly("a", "reports", "vague");
                });
    }

    @Test
    void twoPoolsCannotShareAName() {
        withWeir("pools.a.max-size=1")
                .withBean(
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("a").maxSize(1).build())
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("Two pools are named 'a'"));
    }

    @Test
    void aFailedStartLeavesNoWorkerBehind() throws InterruptedException {
        var built = new AtomicReference<ManagedExecutor>();
        withWeir("pools.a.prestart=true")
                .withInitializer(context -> ((GenericApplicationContext) context).registerBean(Object.class, () -> {
                    built.set(pool(context, "a"));
                    throw new IllegalStateException("no database");
                }))
                .run(context -> assertThat(context).hasFailed());

        assertThat(built.get().awaitTermination(10, SECONDS)).isTrue();
    }
}
