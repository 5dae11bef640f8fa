package dev.weir.autoconfigure.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpServer;
import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.Blockage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.micrometer.statsd.StatsdMeterRegistry;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wait and run time as Micrometer's real registries send them, each to a loopback receiver of the test's own. */
class PushedTimesTest {

    private static final List<String> TIMES = List.of("wait", "run");
    private static final List<Double> SHARES = List.of(0.5, 0.9, 0.99);
    private static final Pattern SCRAPED_BUCKET = Pattern.compile("weir_task_(\\w+)_seconds_bucket.*le=\"(.*)\"} (.*)");
    private static final Pattern STATSD_LINE = Pattern.compile("weir\\.task\\.([\\w.]+):([^|]+)\\|(\\w+)\\|#(.*)");

    private final ManagedExecutor pool =
            ManagedExecutor.builder("orders").maxSize(1).build();
    private final ExecutorRegistry pools = new ExecutorRegistry(() -> {});
    private final MockClock clock = new MockClock();

    @BeforeEach
    void registerThePool() {
        pools.register(pool);
    }

    @AfterEach
    void endThePool() {
        pool.shutdownNow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cumulative", "delta"})
    void otlpGetsPrometheussBucketsAndThePoolsPercentiles(String temporality) throws Exception {
        List<Metric> metrics = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/v1/metrics", exchange -> {
            ExportMetricsServiceRequest.parseFrom(exchange.getRequestBody())
                    .getResourceMetricsList()
                    .forEach(resource ->
                            resource.getScopeMetricsList().forEach(scope -> metrics.addAll(scope.getMetricsList())));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        receiver.start();
        String url = "http://127.0.0.1:" + receiver.getAddress().getPort() + "/v1/metrics";
        var registry = new OtlpMeterRegistry(
                Map.of("otlp.url", url, "otlp.step", "1h", "otlp.aggregationTemporality", temporality)::get, clock);
        try {
            bindTo(registry);
            runTasks();
        } finally {
            registry.close(); // This publishes.
            receiver.stop(0);
        }

        Map<String, Double> received = new HashMap<>();
        for (Metric metric : metrics) {
            String name = metric.getName().replace("weir.task.", "");
            metric.getSum()
                    .getDataPointsList()
                    .forEach(point -> received.put(name + " " + bound(tag(point, "le")), point.getAsDouble()));
            metric.getGauge()
                    .getDataPointsList()
                    .forEach(point -> received.put(name + " " + tag(point, "phi"), point.getAsDouble()));
        }
        // In Prometheus a histogram takes these three suffixes, so the counters would be the same series.
        assertThat(metrics.stream().filter(Metric::hasHistogram).map(Metric::getName))
                .doesNotContain("weir.task.wait", "weir.task.run");
        assertThat(received.get("run.sum ")).isCloseTo(millis(times("run").total()), within(1.0));
        assertThat(received).containsAllEntriesOf(scrapedBuckets()).containsEntry("run.count ", 20.0);
        assertPercentiles(received);
    }

    @Test
    void statsdGetsPrometheussBucketsAndThePoolsPercentilesAndNoLineForEachTask() throws Exception {
        Map<String, Double> received = new HashMap<>();
        Set<String> types = new HashSet<>();
        try (var receiver = new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            receiver.setSoTimeout(20_000);
            var registry = new StatsdMeterRegistry(
                    Map.of(
                            "statsd.host",
                            "127.0.0.1",
                            "statsd.port",
                            "" + receiver.getLocalPort(),
                            "statsd.pollingFrequency",
                            "200ms")::get,
                    clock);
            try {
                registry.config().commonTags("region", "north");
                bindTo(registry);
                runTasks();
                // Once both counts are complete, every meter comes again within two polls.
                for (int counts = 0, packets = 0; counts < 3; packets++) {
                    assertThat(packets)
                            .as("packets before the counts were complete")
                            .isLessThan(1000);
                    for (MatchResult line : receive(receiver)) {
                        types.add(line.group(3));
                        assertThat(line.group(4)).contains("name:orders", "region:north");
                        aggregate(line, received);
                        boolean complete =
                                TIMES.stream().allMatch(time -> received.getOrDefault(time + ".count", 0.0) == 20);
                        counts += complete && line.group(1).equals("run.count") ? 1 : 0;
                    }
                }
            } finally {
                registry.close();
            }
        }

        assertThat(received).containsAllEntriesOf(scrapedBuckets());
        assertThat(received.get("run.sum")).isCloseTo(millis(times("run").total()), within(1.0));
        assertPercentiles(received);
        assertThat(types).containsExactlyInAnyOrder("c", "g");
    }

    @Test
    void percentilesForgetWhatIsOverAMinuteOld() throws InterruptedException {
        var registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
        bindTo(registry);
        TimeGauge slowest =
                registry.get("weir.task.run.percentile").tag("phi", "0.99").timeGauge();
        runTasks();

        List<Boolean> seen = new ArrayList<>();
        for (int step = 0; step < 8; step++) {
            seen.add(slowest.value(MILLISECONDS) >= 20);
            clock.addSeconds(10);
        }

        assertThat(seen).containsExactly(true, true, true, true, true, true, true, false);
        assertThat(slowest.value()).isZero();
        assertThat(registry.find("weir.task.run.bucket").meters()).isEmpty();
    }

    private void bindTo(MeterRegistry registry) {
        new WeirMetricsAutoConfiguration()
                .weirMetrics(pools, new ScrapeSnapshots())
                .bindTo(registry);
    }

    /** One slow task, and 19 quick ones that wait for it. */
    private void runTasks() throws InterruptedException {
        try (var unused = new Blockage(pool, 1, 19)) {
            Thread.sleep(30); // The time itself is what is measured.
        }
        clock.addSeconds(1);
    }

    private void assertPercentiles(Map<String, Double> received) {
        for (String time : TIMES) {
            for (double share : SHARES) {
                assertThat(received.get(time + ".percentile " + share))
                        .isCloseTo(millis(times(time).percentile(share)), within(1e-3));
            }
        }
        assertThat(received.get("wait.percentile 0.5")).isGreaterThan(20);
        assertThat(received.get("run.percentile 0.99")).isGreaterThan(20);
    }

    private Map<String, Double> scrapedBuckets() {
        var prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        bindTo(prometheus);
        Map<String, Double> buckets = SCRAPED_BUCKET
                .matcher(prometheus.scrape())
                .results()
                .collect(toMap(
                        line -> line.group(1) + ".bucket " + bound(line.group(2)),
                        line -> Double.valueOf(line.group(3))));
        assertThat(buckets).hasSize(44).containsEntry("run.bucket +Inf", 20.0);
        return buckets;
    }

    private Histogram times(String time) {
        return time.equals("wait")
                ? pool.snapshot().waitTime()
                : pool.snapshot().runTime();
    }

    private static List<MatchResult> receive(DatagramSocket receiver) throws IOException {
        var packet = new DatagramPacket(new byte[65_536], 65_536);
        receiver.receive(packet);
        return STATSD_LINE
                .matcher(new String(packet.getData(), 0, packet.getLength(), UTF_8))
                .results()
                .toList();
    }

    /** As a StatsD server does: counters add up, and a gauge keeps its last value. */
    private static void aggregate(MatchResult line, Map<String, Double> values) {
        Matcher tag = Pattern.compile("(le|phi):([^,]+)").matcher(line.group(4));
        String key = line.group(1) + (tag.find() ? " " + bound(tag.group(2)) : "");
        boolean counter = line.group(3).equals("c");
        values.merge(key, Double.valueOf(line.group(2)), (old, next) -> counter ? old + next : next);
    }

    private static String tag(NumberDataPoint point, String key) {
        return point.getAttributesList().stream()
                .filter(attribute -> attribute.getKey().equals(key))
                .map(attribute -> attribute.getValue().getStringValue())
                .collect(joining());
    }

    /** One spelling for 0.0001 and 1.0E-4. */
    private static String bound(String text) {
        return text.matches("\\d.*") ? Double.valueOf(text).toString() : text;
    }

    private static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }
}
