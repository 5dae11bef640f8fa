package dev.weir.frameworks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;

/** An embedded broker, on which each topic has two partitions and a consumer group of the same name. */
final class Broker implements AutoCloseable {

    private final EmbeddedKafkaKraftBroker broker = new EmbeddedKafkaKraftBroker(1, 2);
    private final Admin admin;
    private final KafkaProducer<String, String> producer;
    private int topics;

    Broker() {
        broker.brokerProperties(Map.of(
                "group.initial.rebalance.delay.ms", "0",
                "group.min.session.timeout.ms", "1000",
                "offsets.topic.num.partitions", "1"));
        broker.afterPropertiesSet();
        admin = Admin.create(settings());
        // A new partition may refuse the first request and accept the second.
        // The first then stays out of sequence for good.
        Map<String, Object> oneAtATime =
                Map.of("bootstrap.servers", address(), "max.in.flight.requests.per.connection", 1);
        producer = new KafkaProducer<>(oneAtATime, new StringSerializer(), new StringSerializer());
    }

    String address() {
        return broker.getBrokersAsString();
    }

    String newTopic() {
        String topic = "payments" + ++topics;
        broker.addTopics(topic, topic + "-dlt");
        return topic;
    }

    /** Returns once the broker has them all. */
    void send(String topic, List<Payment> payments) throws ExecutionException, InterruptedException {
        var sent = payments.stream()
                .map(payment -> {
                    var record = new ProducerRecord<>(topic, payment.partition(), payment.key(), payment.toString());
                    if (payment.tenant() != null) {
                        record.headers().add("tenant", payment.tenant().getBytes(UTF_8));
                    }
                    return producer.send(record);
                })
                .toList();
        for (var future : sent) {
            future.get();
        }
    }

    /** How many of the topic's records its group has acknowledged. */
    long acknowledged(String topic) throws ExecutionException, InterruptedException {
        return admin.listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    Collection<MemberDescription> members(String topic) throws ExecutionException, InterruptedException {
        return admin.describeConsumerGroups(List.of(topic))
                .all()
                .get()
                .get(topic)
                .members();
    }

    boolean hasAConsumerForEachPartition(String topic) throws ExecutionException, InterruptedException {
        return members(topic).stream()
                        .filter(member -> member.assignment().topicPartitions().size() == 1)
                        .count()
                == 2;
    }

    List<ConsumerRecord<String, String>> deadLetters(String topic) {
        try (var consumer = new KafkaConsumer<>(settings(), new StringDeserializer(), new StringDeserializer())) {
            var partitions = IntStream.range(0, 2)
                    .mapToObj(partition -> new TopicPartition(topic + "-dlt", partition))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long count = consumer.endOffsets(partitions).values().stream().reduce(0L, Long::sum);
            var letters = new ArrayList<ConsumerRecord<String, String>>();
            while (letters.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(letters::add);
            }
            return letters;
        }
    }

    private Map<String, Object> settings() {
        return Map.of("bootstrap.servers", address());
    }

    @Override
    public void close() {
        producer.close();
        admin.close();
        broker.destroy();
    }
}
