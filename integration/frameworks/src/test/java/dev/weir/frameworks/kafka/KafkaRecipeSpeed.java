package dev.weir.frameworks.kafka;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;

/** Prints the figures of {@code docs/recipes/kafka.md}. It runs only by name: {@code -Dtest=KafkaRecipeSpeed}. */
class KafkaRecipeSpeed {

    @AutoClose
    static final Broker broker = new Broker();

    @Test
    void besideAPlainListener() throws Exception {
        Recipe.build();
        List<Payment> burst = new ArrayList<>(Payment.range(0, 800, 800));
        burst.add(new Payment("quiet", 1000, 800));

        compare("warm-up", Payment.range(0, 100_000, 100), 0);
        compare("10 ms, 100 keys", Payment.range(0, 3000, 100), 10);
        compare("10 ms, a key to a partition", Payment.range(0, 600, 2), 10);
        compare("no work, 100 keys", Payment.range(0, 200_000, 100), 0);
        compare("10 ms, the last is another tenant's", burst, 10);
    }

    private static void compare(String name, List<Payment> payments, long millis) throws Exception {
        System.out.printf(
                "%s%n  plain:  %s%n  recipe: %s%n",
                name,
                measure(Payments.PlainListener.class.getName(), payments, millis),
                measure(Recipe.LISTENER, payments, millis));
    }

    /** Both consumers start on a full partition. Times count from the start of the first record. */
    private static String measure(String listener, List<Payment> payments, long millis) throws Exception {
        String topic = broker.newTopic();
        String last = payments.get(payments.size() - 1).toString();
        var start = new AtomicLong();
        var lastEnded = new AtomicLong();
        var left = new CountDownLatch(payments.size());
        Payments.handler = value -> {
            start.compareAndSet(0, System.nanoTime());
            sleep(millis);
            if (value.equals(last)) {
                lastEnded.set(System.nanoTime());
            }
            left.countDown();
        };
        try (var service = Service.application(broker.address(), topic, listener)
                .properties("spring.kafka.listener.concurrency=2", "spring.kafka.listener.poll-timeout=100ms")
                .run()) {
            var container = service.getBean(KafkaListenerEndpointRegistry.class)
                    .getListenerContainers()
                    .iterator()
                    .next();
            await().atMost(1, MINUTES).ignoreExceptions().until(() -> broker.hasAConsumerForEachPartition(topic));
            container.pause();
            await().atMost(1, MINUTES).until(container::isContainerPaused);
            broker.send(topic, payments);
            container.resume();
            assertThat(left.await(2, MINUTES)).isTrue();
            return "%.0f records a second; the last one sent ends after %d ms"
                    .formatted(
                            payments.size() * 1e9 / (System.nanoTime() - start.get()),
                            (lastEnded.get() - start.get()) / 1_000_000);
        }
    }

    private static void sleep(long millis) {
        try {
            if (millis > 0) {
                Thread.sleep(millis);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
