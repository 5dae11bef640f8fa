package dev.weir.benchmarks.loads;

import static com.google.common.base.Preconditions.checkState;

import dev.weir.ManagedExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** Calls to {@code @Async} methods in a Boot application, each with a request id of its own in the MDC. */
@State(Scope.Thread)
public class AsyncMethods {

    private static final String POOL = "bench";
    public static final int BURST = 1000;

    /** As in {@link Fixture}. */
    @Param("0")
    int work;

    private final Burst burst = new Burst(BURST, () -> Blackhole.consumeCPU(work));
    private Service service;
    private final RequestIds requests = new RequestIds();

    @Setup(Level.Iteration)
    public void enter(Application application) {
        service = application.context.getBean(Service.class);
        requests.enter();
    }

    @Benchmark
    public Integer roundTrip() {
        return service.call(requests.begin(), work).join();
    }

    @Benchmark
    public void voidBurst() throws InterruptedException {
        for (int i = 0; i < BURST; i++) {
            service.run(burst.arm(i, requests.begin()));
        }
        burst.await();
    }

    /** The running application. */
    @State(Scope.Benchmark)
    public static class Application {

        @Param("WEIR")
        Pool pool;

        @Param("8")
        int threads;

        private ConfigurableApplicationContext context;

        @Setup
        public void start(BenchmarkParams run) throws Exception {

            int capacity = (run.getThreads() + 1) * BURST;
            var builder = new SpringApplicationBuilder(Config.class, Service.class)
                    .web(WebApplicationType.NONE)
                    .bannerMode(Banner.Mode.OFF);
            if (pool == Pool.WEIR) {
                builder.properties(
                        "weir.pools." + POOL + ".max-size=" + threads,
                        "weir.pools." + POOL + ".queue-capacity=" + capacity);
            } else {
                ExecutorService peer = pool.open(threads, capacity);
                builder.initializers((GenericApplicationContext beans) -> beans.registerBean(
                        POOL, ExecutorService.class, () -> peer, bean -> bean.setDestroyMethodName("shutdownNow")));
            }
            context = builder.run();
            checkState((context.getBean(POOL) instanceof ManagedExecutor) == (pool == Pool.WEIR), "Wrong pool");
        }

        @TearDown
        public void stop() {
            context.close();
        }
    }

    @EnableAsync
    @EnableAutoConfiguration
    static class Config {}

    /** The user's bean. */
    public static class Service {

        @Async(POOL)
        public void run(Runnable task) {
            task.run();
        }

        @Async(POOL)
        public CompletableFuture<Integer> call(String request, int work) {
            Blackhole.consumeCPU(work);
            return CompletableFuture.completedFuture(RequestIds.check(request));
        }
    }
}
