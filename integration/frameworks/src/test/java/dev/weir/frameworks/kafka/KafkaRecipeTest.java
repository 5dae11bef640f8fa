package dev.weir.frameworks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.support.KafkaHeaders;

/** Runs the code of {@code docs/recipes/kafka.md}. Each interruption comes while a record is held in the middle of a batch. */
class KafkaRecipeTest {

    private static final List<Payment> PAYMENTS = Payment.range(0, 1500, 50);

    /** So that the broker soon gives up on a process that was killed. */
    private static final String SHORT_SESSION = "spring.kafka.consumer.properties.session.timeout.ms=3000";

    @AutoClose
    static final Broker broker = new Broker();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private final String topic = broker.newTopic();
    private final Queue<String> handled = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final Deque<AutoCloseable> services = new ArrayDeque<>();

    @BeforeAll
    static void buildRecipe() throws Exception {
        Recipe.build();
    }

    @AfterEach
    void stopServices() throws Exception {
        release.complete(null);
        for (AutoCloseable service : services) {
            service.close();
        }
    }

    @Test
    void theListenerHasAtMost25Lines() throws IOException {
        assertThat(Recipe.code(0).lines()).hasSizeLessThanOrEqualTo(25);
    }

    @Test
    void aKillLosesNothing() throws Exception {
        broker.send(topic, PAYMENTS);
        Process process = fork(Recipe.LISTENER, SHORT_SESSION);
        awaitTheHeldRecord();

        process.destroyForcibly().waitFor();

        assertThat(journal()).doesNotContain(Service.HELD.toString());
        handled.addAll(journal());
        start(value -> {});
        awaitAcknowledged(PAYMENTS.size());
        assertThat(byKey(handled.stream().distinct().toList())).isEqualTo(byKey(PAYMENTS));
        assertThat(handled).hasSizeLessThanOrEqualTo(PAYMENTS.size() + 500);
    }

    @Test
    void aListenerThatOnlyHandsOffAcknowledgesWhatAKillThenLoses() throws Exception {
        broker.send(topic, PAYMENTS);
        Process process = fork(Payments.HandOffListener.class.getName(), SHORT_SESSION);
        awaitAcknowledged(PAYMENTS.size());

        process.destroyForcibly().waitFor();

        assertThat(journal()).isNotEmpty().doesNotContain(Service.HELD.toString());
    }

    @Test
    void sigtermLosesAndRepeatsNothing() throws Exception {
        broker.send(topic, PAYMENTS);
        Process process = fork(Recipe.LISTENER);
        awaitTheHeldRecord();

        process.destroy();

        assertThat(process.waitFor(1, MINUTES)).isTrue();
        assertThat(journal()).contains(Service.HELD.toString()).hasSize((int) broker.acknowledged(topic));
        handled.addAll(journal());
        start(value -> {});
        expectEachOnceInOrder(PAYMENTS);
    }

    @Test
    void aRebalanceLosesAndRepeatsNothing() throws Exception {
        var held = new CompletableFuture<Void>();
        Consumer<String> holdOne = value -> {
            if (value.equals(Service.HELD.toString()) && held.complete(null)) {
                release.join();
            }
        };
        broker.send(topic, PAYMENTS);
        ConfigurableApplicationContext first = start(holdOne);
        await(held::isDone);

        start(holdOne);
        await(() -> broker.members(topic).size() == 2);
        release.complete(null);
        await(() -> broker.hasAConsumerForEachPartition(topic));
        broker.send(topic, Payment.range(1500, 3000, 50));
        first.close();

        expectEachOnceInOrder(Payment.range(0, 3000, 50));
    }

    @Test
    void aFailingRecordHoldsBackItsKeyAloneUntilTheErrorHandlerHasTakenIt() throws Exception {
        List<Payment> payments = onePartition(400, 20);
        Payment failing = payments.get(45);
        var tries = new AtomicInteger();
        broker.send(topic, payments);

        start(value -> {
            if (value.equals(failing.toString())) {
                if (tries.incrementAndGet() == 3) {
                    release.join();
                }
                throw new IllegalStateException("declined");
            }
        });

        await(() -> tries.get() == 3);
        assertThat(byKey(handled))
                .isEqualTo(byKey(payments.stream()
                        .filter(payment -> payment.account() != failing.account() || payment.number() < 45)
                        .toList()));
        assertThat(broker.acknowledged(topic)).isEqualTo(45);

        release.complete(null);

        awaitAcknowledged(400);
        assertThat(byKey(handled))
                .isEqualTo(
                        byKey(payments.stream().filter(p -> !p.equals(failing)).toList()));
        assertThat(broker.deadLetters(topic)).singleElement().satisfies(letter -> {
            assertThat(letter.value()).isEqualTo(failing.toString());
            byte[] trace = letter.headers()
                    .lastHeader(KafkaHeaders.DLT_EXCEPTION_STACKTRACE)
                    .value();
            assertThat(new String(trace, UTF_8)).contains("IllegalStateException: declined");
        });
    }

    @Test
    void recordsThatFailOnceAreTriedAgainInTheirPlace() throws Exception {
        var toFail = new ConcurrentLinkedQueue<>(List.of("k0/0", "k1/51", "k7/57", "k0/100", "k49/1499"));
        broker.send(topic, PAYMENTS);

        start(
                value -> {
                    if (toFail.remove(value)) {
                        throw new IllegalStateException("not now");
                    }
                },
                "spring.kafka.listener.concurrency=2");

        expectEachOnceInOrder(PAYMENTS);
        assertThat(toFail).isEmpty();
    }

    /** One key, so the failure passes down a chain as long as the batch. */
    @Test
    void aRecordWhoseTenantCannotBeReadFailsAlone() throws Exception {
        List<Payment> payments = new ArrayList<>(onePartition(500, 1));
        payments.set(1, new Payment(null, 0, 1));
        broker.send(topic, payments);

        start(value -> {});

        awaitAcknowledged(500);
        payments.remove(1);
        assertThat(byKey(handled)).isEqualTo(byKey(payments));
        assertThat(broker.deadLetters(topic)).extracting(ConsumerRecord::value).containsExactly("k0/1");
    }

    @Test
    void aTenantsRecordsRunInParallelAndLeaveThreadsForAnothersAtTheEndOfTheBatch() throws Exception {
        List<Payment> payments = new ArrayList<>(onePartition(400, 400));
        Payment quiet = new Payment("quiet", 1000, 400);
        payments.add(quiet);
        broker.send(topic, payments);

        var pool = start(value -> {
                    if (!value.equals(quiet.toString())) {
                        release.join();
                    }
                })
                .getBean("payments", ManagedExecutor.class);

        await(() ->
                handled.contains(quiet.toString()) && pool.snapshot().threads().active() >= 16);
        assertThat(broker.acknowledged(topic)).isZero();
        release.complete(null);
        expectEachOnceInOrder(payments);
    }

    private static List<Payment> onePartition(int count, int accounts) {
        return IntStream.range(0, count)
                .mapToObj(number -> new Payment("shop", 2 * (number % accounts), number))
                .toList();
    }

    /** Starts the recipe in this process. A value counts as handled if {@code work} returns. */
    private ConfigurableApplicationContext start(Consumer<String> work, String... properties) throws Exception {
        Payments.handler = work.andThen(handled::add);
        ConfigurableApplicationContext service = Service.application(broker.address(), topic, Recipe.LISTENER)
                .properties(properties)
                .run();
        services.push(service);
        return service;
    }

    private Process fork(String listener, String... properties) throws IOException {
        Path journal = Files.createFile(folder.resolve("journal"));
        Process process = Service.fork(journal, broker.address(), topic, listener, properties);
        services.push(() -> process.destroyForcibly().waitFor());
        return process;
    }

    /** Its batch cannot end now, and other keys have run past it. */
    private void awaitTheHeldRecord() {
        await(() -> journal().containsAll(List.of("k10/160", "k12/212")));
    }

    private List<String> journal() throws IOException {
        return Files.readAllLines(folder.resolve("journal"));
    }

    private void expectEachOnceInOrder(List<Payment> payments) {
        awaitAcknowledged(payments.size());
        assertThat(byKey(handled)).isEqualTo(byKey(payments));
    }

    private static Map<String, List<String>> byKey(Collection<?> values) {
        return values.stream()
                .map(Object::toString)
                .collect(groupingBy(value -> value.substring(0, value.indexOf('/'))));
    }

    private void awaitAcknowledged(int count) {
        await(() -> broker.acknowledged(topic) == count);
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().atMost(Duration.ofMinutes(2)).until(condition);
    }
}
