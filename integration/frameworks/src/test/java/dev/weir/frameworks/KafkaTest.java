package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.JDK_SCHEDULER;
import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;

/** On an embedded broker. */
class KafkaTest {

    private static final EmbeddedKafkaKraftBroker BROKER =
            new EmbeddedKafkaKraftBroker(1, 2, "orders", "payments", "payments-retry", "payments-dlt");

    @BeforeAll
    static void startBroker() {
        BROKER.brokerProperties(Map.of("group.initial.rebalance.delay.ms", "0", "offsets.topic.num.partitions", "1"));
        BROKER.afterPropertiesSet();
    }

    @AfterAll
    static void stopBroker() {
        BROKER.destroy();
    }

    @EnableKafka
    static class Clients {

        @Bean
        DefaultKafkaProducerFactory<String, String> producers() {
            return new DefaultKafkaProducerFactory<>(
                    Map.of("bootstrap.servers", BROKER.getBrokersAsString()),
                    new StringSerializer(),
                    new StringSerializer());
        }

        @Bean
        KafkaTemplate<String, String> kafkaTemplate(DefaultKafkaProducerFactory<String, String> producers) {
            return new KafkaTemplate<>(producers);
        }

        @Bean
        ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
                @Qualifier("kafka") AsyncTaskExecutor executor) {
            Map<String, Object> settings = Map.of(
                    "bootstrap.servers",
                    BROKER.getBrokersAsString(),
                    "auto.offset.reset",
                    "earliest",
                    "heartbeat.interval.ms",
                    100);
            var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
            factory.setConsumerFactory(
                    new DefaultKafkaConsumerFactory<>(settings, new StringDeserializer(), new StringDeserializer()));
            factory.getContainerProperties().setListenerTaskExecutor(executor);
            factory.getContainerProperties().setPollTimeout(100);
            return factory;
        }
    }

    record Orders(Probe probe) {

        @KafkaListener(topics = "orders", groupId = "shop", concurrency = "2")
        void receive(String order) {
            probe.note(order);
        }
    }

    @Test
    void consumerLoopsFillThePoolAndEndWithTheApplication() throws Exception {
        Observed seen = new Comparison(Orders.class, Clients.class)
                .move("kafka", TASK_EXECUTOR, 2)
                .assertSame((context, probe) -> {
                    template(context).send("orders", 0, "ann", "first");
                    template(context).send("orders", 1, "bob", "second");
                    probe.await(2);
                });

        assertThat(seen.results()).containsExactly("first", "second");
        assertThat(seen.threads()).containsOnly("kafka");
    }

    /** The restarts teach the pool that its tasks are short. No latch can tell that no finding is still to come. */
    @Test
    void consumerLoopsThatWereRestartedAreNotStuck() throws Exception {
        Observed seen = new Comparison(Orders.class, Clients.class)
                .move("kafka", TASK_EXECUTOR, 2)
                .onWeir((context, probe) -> {
                    var containers = context.getBean(KafkaListenerEndpointRegistry.class);
                    for (int restart = 0; restart < 6; restart++) {
                        containers.getListenerContainers().forEach(MessageListenerContainer::stop);
                        containers.getListenerContainers().forEach(MessageListenerContainer::start);
                    }
                    Thread.sleep(8000);
                });

        assertThat(seen.findings()).isEmpty();
    }

    static class Payments {

        private final AtomicInteger attempts = new AtomicInteger();
        private final Probe probe;

        Payments(Probe probe) {
            this.probe = probe;
        }

        @RetryableTopic(attempts = "2", autoCreateTopics = "false")
        @KafkaListener(topics = "payments", groupId = "bank")
        void receive(String payment) {
            if (probe.note(attempts.incrementAndGet()) == 1) {
                throw new IllegalStateException("declined");
            }
        }
    }

    @Test
    void aRetryTopicDoesNotWaitForAScheduledPoolThatIsBusy() throws Exception {
        Observed seen = new Comparison(Payments.class, Clients.class)
                .move("kafka", TASK_EXECUTOR, 3)
                .move("exports", JDK_SCHEDULER, 1)
                .assertSame((context, probe) -> {
                    var export = new CompletableFuture<Void>();
                    context.getBean("exports", Executor.class).execute(export::join);
                    template(context).send("payments", "card");
                    probe.await(2);
                    export.complete(null);
                });

        assertThat(seen.results()).containsExactly("1", "2");
    }

    @SuppressWarnings("unchecked")
    private static KafkaTemplate<String, String> template(ApplicationContext context) {
        return context.getBean(KafkaTemplate.class);
    }
}
