package dev.weir.autoconfigure.limited;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.Limited;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.ApplicationObjectSupport;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import reactor.core.publisher.Mono;

class LimitedTest {

    private final ApplicationContextRunner runner = withWeir(
            "pools.db.max-size=1",
            "pools.db.queue-capacity=1",
            "pools.order-search.max-size=1",
            "pools.mail.max-size=1");

    /** Says which calls are running while its method does, as {@code pool:name}. */
    static class Witness {
        @Autowired
        ExecutorRegistry registry;

        protected List<String> running() {
            return registry.all().stream()
                    .flatMap(pool -> pool.runningTasks(10, false).stream()
                            .map(Finding.RunningTask::name)
                            .map(name -> pool.name() + ":" + name))
                    .toList();
        }
    }

    @Limited("db")
    @Retention(RetentionPolicy.RUNTIME)
    @interface Database {}

    interface Stock {
        @Limited("db")
        List<String> count();
    }

    static class Orders extends Witness implements Stock {
        @Limited("db")
        String thread() {
            return threadName();
        }

        @Limited("db")
        void fail(IOException e) throws IOException {
            throw e;
        }

        @Database
        List<String> meta() {
            return running();
        }

        @Limited("${search.pool:orderSearch}")
        List<String> search() {
            return running();
        }

        @Override
        public List<String> count() {
            return running();
        }

        List<String> free() {
            return running();
        }
    }

    @Limited("db")
    static class Invoices extends Witness {
        public List<String> all() {
            return running();
        }

        @Limited("mail")
        public List<String> send() {
            return running();
        }

        @Override
        public String toString() {
            return running().toString();
        }
    }

    @Test
    void aMethodRunsOnItsCallersThreadAndThrowsWhatItThrows() {
        runner.withBean(Orders.class).run(context -> {
            Orders orders = context.getBean(Orders.class);
            var failure = new IOException("on purpose");

            assertThat(orders.thread()).isEqualTo(threadName());
            assertThatThrownBy(() -> orders.fail(failure)).isSameAs(failure);
            assertThat(pool(context, "db").diagnose().taskNames())
                    .extracting(Diagnosis.TaskName::name)
                    .contains("Orders.thread", "Orders.fail");
        });
    }

    @Test
    void theAnnotationIsFoundWhereverSpringFindsItsOwn() {
        runner.withBean(Orders.class).withBean(Invoices.class).run(context -> {
            Orders orders = context.getBean(Orders.class);
            Invoices invoices = context.getBean(Invoices.class);

            assertThat(orders.meta()).containsExactly("db:Orders.meta");
            assertThat(orders.search()).containsExactly("order-search:Orders.search");
            assertThat(orders.count()).containsExactly("db:Orders.count");
            assertThat(orders.free()).isEmpty();
            assertThat(invoices.all()).containsExactly("db:Invoices.all");
            assertThat(invoices.send()).containsExactly("mail:Invoices.send");
            assertThat(invoices).hasToString("[]");
        });
    }

    @Limited("db")
    interface Repository {
        String find();
    }

    @Test
    void aBeanThatIsOnlyAProxyOfAnInterfaceIsLimited() {
        MethodInterceptor query = invocation -> "found";
        runner.withBean(Repository.class, () -> ProxyFactory.getProxy(Repository.class, query))
                .run(context -> {
                    assertThat(context.getBean(Repository.class).find()).isEqualTo("found");
                    assertThat(pool(context, "db").diagnose().taskNames())
                            .extracting(Diagnosis.TaskName::name)
                            .contains("Repository.find");
                });
    }

    interface Finder {
        String find();
    }

    @Limited("db")
    interface Client extends Finder {}

    @Test
    void anInterfaceThatIsOnlyAProxyCoversTheMethodsThatItInherits() {
        MethodInterceptor exchange = invocation -> "found";
        runner.withBean(Client.class, () -> ProxyFactory.getProxy(Client.class, exchange))
                .run(context -> {
                    assertThat(context.getBean(Client.class).find()).isEqualTo("found");
                    assertThat(pool(context, "db").snapshot().tasks().submitted())
                            .isEqualTo(1);
                });
    }

    @Limited("db")
    static class Dao extends ApplicationObjectSupport {
        void load() {}
    }

    @Test
    void aClassMayInheritFinalMethods() {
        runner.withBean(Dao.class).run(context -> {
            context.getBean(Dao.class).load();
            assertThat(pool(context, "db").snapshot().tasks().submitted()).isEqualTo(1);
        });
    }

    @SuppressWarnings("serial")
    static class Transactions extends AbstractPlatformTransactionManager {
        final AtomicInteger begun = new AtomicInteger();

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
            begun.incrementAndGet();
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }

    static class Ledger {
        @Async("mail")
        @Limited("db")
        @Transactional
        public CompletableFuture<String> post() {
            return CompletableFuture.completedFuture(threadName());
        }

        @Cacheable("balances")
        @Limited("db")
        public String balance() {
            return "12";
        }
    }

    @EnableAsync
    @EnableTransactionManagement
    static class DefaultOrder {}

    @EnableAsync(order = 1)
    @EnableTransactionManagement(order = Integer.MIN_VALUE)
    static class OwnOrder {}

    @ParameterizedTest
    @ValueSource(classes = {DefaultOrder.class, OwnOrder.class})
    void aCallWaitsInsideAsyncAndBeforeItsTransaction(Class<?> order) {
        runner.withUserConfiguration(order)
                .withBean(Transactions.class)
                .withBean(Ledger.class)
                .run(context -> {
                    ManagedExecutor db = pool(context, "db");
                    CountDownLatch release = occupy(db);

                    CompletableFuture<String> posted =
                            context.getBean(Ledger.class).post();
                    eventually(() -> db.snapshot().queue().size() == 1);
                    assertThat(context.getBean(Transactions.class).begun).hasValue(0);

                    release.countDown();
                    assertThat(posted.join()).startsWith("mail-");
                    assertThat(context.getBean(Transactions.class).begun).hasValue(1);
                });
    }

    @EnableCaching
    static class Caching {}

    @Test
    void aCacheHitNeedsNoPermit() {
        runner.withUserConfiguration(Caching.class)
                .withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
                .withBean(Ledger.class)
                .withBean(Orders.class)
                .withPropertyValues("weir.pools.db.queue-capacity=0")
                .run(context -> {
                    context.getBean(Ledger.class).balance();
                    CountDownLatch release = occupy(pool(context, "db"));

                    assertThat(context.getBean(Ledger.class).balance()).isEqualTo("12");
                    assertThatThrownBy(context.getBean(Orders.class)::thread)
                            .isInstanceOf(RejectedExecutionException.class);
                    release.countDown();
                });
    }

    static class SelfInjected extends Witness {
        @Autowired
        SelfInjected self;

        @Limited("db")
        List<String> inner() {
            return running();
        }

        List<String> outer() {
            return self.inner();
        }
    }

    @Test
    void aBeanInACycleIsLimited() {
        runner.withAllowCircularReferences(true)
                .withBean(SelfInjected.class)
                .run(context -> assertThat(context.getBean(SelfInjected.class).outer())
                        .containsExactly("db:SelfInjected.inner"));
    }

    @Test
    void aPoolThatATestReplacesLimitsNothing() {
        runner.withAllowBeanDefinitionOverriding(true)
                .withBean("db", SyncTaskExecutor.class)
                .withBean(Orders.class)
                .run(context -> assertThat(context.getBean(Orders.class).meta()).isEmpty());
    }

    @Lazy
    static class Unknown {
        @Limited("dbb")
        void run() {}
    }

    static class OnTrees {
        @Limited("trees")
        void run() {}
    }

    @Lazy
    static class ReturnsFuture {
        @Limited("db")
        Future<String> run() {
            return new CompletableFuture<>();
        }
    }

    @Limited("db")
    static class ReturnsPublisher {
        Mono<String> run() {
            return Mono.empty();
        }
    }

    @Limited("db")
    static class ReturnsFutureTask {
        FutureTask<String> run() {
            return new FutureTask<>(() -> "later");
        }
    }

    @Async
    @Limited("db")
    static class ReturnsCallable {
        Callable<String> run() {
            return () -> "later";
        }
    }

    @Limited("db")
    static class ReturnsWebAsyncTask {
        WebAsyncTask<String> run() {
            return new WebAsyncTask<>(() -> "later");
        }
    }

    @Limited("db")
    static class ReturnsDeferredResult {
        Poll run() {
            return new Poll();
        }
    }

    static class Poll extends DeferredResult<String> {}

    static class Final {
        @Limited("db")
        final void run() {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(Unknown.class, "no pool is named 'dbb'; there are [db, mail, order-search, trees]"),
                Arguments.of(OnTrees.class, "work-stealing"),
                Arguments.of(ReturnsFuture.class, "would escape the limit. Add @Async"),
                Arguments.of(ReturnsFutureTask.class, "would escape the limit. Limit"),
                Arguments.of(ReturnsPublisher.class, "would escape the limit"),
                Arguments.of(ReturnsCallable.class, "returns Callable, so its work would escape the limit. Limit"),
                Arguments.of(ReturnsWebAsyncTask.class, "would escape the limit"),
                Arguments.of(ReturnsDeferredResult.class, "would escape the limit"),
                Arguments.of(Final.class, "private, static or final"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsStartUp(Class<?> bean, String cause) {
        runner.withPropertyValues("weir.pools.trees.type=work-stealing")
                .withUserConfiguration(bean)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining(bean.getSimpleName() + ".run")
                        .hasMessageContaining(cause));
    }
}
