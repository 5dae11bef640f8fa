package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.boot.WebApplicationType.SERVLET;

import com.jayway.jsonpath.JsonPath;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.WebApp;
import dev.weir.browser.Browser;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Measures the endpoint, a scrape and the dashboard as the pools grow in number, and prints a table. It is no part of
 * any build: {@code .ci/browser CostOfWatching} runs it.
 *
 * <p>The scrape's peer is as many JDK pools under Micrometer's executor metrics, with the same histogram buckets.
 */
class CostOfWatching {

    private static final int TASK_NAMES = 10;
    private static final int WARM_UP_SECONDS = 7;
    private static final int REFRESHES = 8;
    private static final String BUCKETS = "management.metrics.distribution.slo.executor="
            + "100us,250us,500us,1ms,2500us,5ms,10ms,25ms,50ms,100ms,250ms,500ms,1s,2500ms,5s,10s,25s,50s,100s,250s,500s";

    private final StringBuilder table = new StringBuilder();

    @Test
    void withOneAndTwoHundredPools() throws Exception {
        for (int pools : List.of(200, 1)) {
            try (var weir = new WebApp(SERVLET, List.of());
                    var jdk = new WebApp(SERVLET, List.of(), BUCKETS)) {
                List<ExecutorService> peers = IntStream.range(0, pools)
                        .mapToObj(i -> addJdkPool(jdk, i))
                        .toList();
                IntStream.range(0, pools).forEach(i -> addWeirPool(weir, i));

                time(pools, "all pools", weir, "/actuator/executors");
                time(pools, "one pool", weir, "/actuator/executors/pool-0");
                time(pools, "scrape", weir, "/actuator/prometheus");
                time(pools, "scrape, JDK pools", jdk, "/actuator/prometheus");
                timeDashboard(pools, weir);
                peers.forEach(ExecutorService::shutdown);
            }
        }
        System.out.println(table);
    }

    /** Shows whether a reader delays tasks: the same load runs unread, with the page open, and read without a pause. */
    @Test
    void withTwoHundredPoolsUnderLoad() throws Exception {
        try (var app = new WebApp(SERVLET, List.of())) {
            IntStream.range(0, 200).forEach(i -> addWeirPool(app, i));
            try (var load =
                    new SteadyLoad(app.context().getBean(ExecutorRegistry.class).all())) {
                medianMillis(app, "/actuator/executors", WARM_UP_SECONDS);
                for (int round = 0; round < 2; round++) {
                    load.takeWaits();
                    Thread.sleep(REFRESHES * 1000L);
                    row(200, "unread", 0, load.takeWaits());
                    row(
                            200,
                            "all pools, no pause",
                            medianMillis(app, "/actuator/executors", REFRESHES),
                            load.takeWaits());
                    try (var browser = new Browser(1440, 1200)) {
                        open(browser, app);
                        load.takeWaits();
                        row(200, "dashboard refresh", refreshMillis(browser), load.takeWaits());
                    }
                }
            }
        }
        System.out.println(table);
    }

    private static void addWeirPool(WebApp app, int number) {
        ManagedExecutor pool =
                ManagedExecutor.builder("pool-" + number).maxSize(2).build();
        app.context().getBean(ExecutorRegistry.class).register(pool);
        IntStream.range(0, 200)
                .forEach(i -> pool.named("task-" + i % TASK_NAMES).execute(() -> {}));
        awaitQuiet(pool);
    }

    private static ExecutorService addJdkPool(WebApp app, int number) {
        MeterRegistry meters = app.context().getBean(MeterRegistry.class);
        ExecutorService pool =
                ExecutorServiceMetrics.monitor(meters, Executors.newFixedThreadPool(2), "pool-" + number);
        IntStream.range(0, 200).forEach(i -> pool.execute(() -> {}));
        return pool;
    }

    private void time(int pools, String what, WebApp app, String path) {
        String body = app.get(path).body();
        assertThat(body).contains("\"pool-0\"");
        medianMillis(app, path, WARM_UP_SECONDS);
        row(pools, what, medianMillis(app, path, 2), body.length() / 1000 + " kB");
    }

    private static double medianMillis(WebApp app, String path, int seconds) {
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        long[] nanos = Stream.generate(System::nanoTime)
                .takeWhile(start -> start < end)
                .mapToLong(start -> {
                    app.get(path);
                    return System.nanoTime() - start;
                })
                .toArray();
        Arrays.sort(nanos);
        return nanos[nanos.length / 2] / 1e6;
    }

    private void timeDashboard(int pools, WebApp app) throws InterruptedException {
        try (var browser = new Browser(1440, 1200)) {
            open(browser, app);
            row(pools, "dashboard refresh", refreshMillis(browser), "main thread");
        }
    }

    private static void open(Browser browser, WebApp app) {
        browser.open(app.url("/actuator/executors"));
        browser.sees("#task-names", "task-0");
    }

    private static double refreshMillis(Browser browser) throws InterruptedException {
        double before = busySeconds(browser);
        Thread.sleep(REFRESHES * 1000L);
        return (busySeconds(browser) - before) * 1000 / REFRESHES;
    }

    private void row(int pools, String what, double millis, String note) {
        table.append(String.format(Locale.ROOT, "%n| %3d pools | %-19s | %7.2f ms | %s |", pools, what, millis, note));
    }

    /** The processor time of the page's main thread since the first call: scripts, style and layout. */
    private static double busySeconds(Browser browser) {
        browser.devTools("Performance.enable", Map.of("timeDomain", "threadTicks"));
        Object metrics = browser.devTools("Performance.getMetrics", Map.of());
        List<Number> values = JsonPath.read(metrics, "metrics[?(@.name == 'TaskDuration')].value");
        return values.get(0).doubleValue();
    }
}
