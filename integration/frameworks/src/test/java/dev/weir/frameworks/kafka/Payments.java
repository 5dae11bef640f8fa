package dev.weir.frameworks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.ManagedExecutor;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.kafka.annotation.KafkaListener;

/** The two methods that the recipe leaves to its reader, and the listeners that it is compared with. */
final class Payments {

    /** Is given each record's value. */
    static volatile Consumer<String> handler;

    private Payments() {}

    static void handle(ConsumerRecord<String, String> record) {
        handler.accept(record.value());
    }

    static String tenantOf(ConsumerRecord<String, String> record) {
        return new String(record.headers().lastHeader("tenant").value(), UTF_8);
    }

    static class PlainListener {

        @KafkaListener(topics = "${topic}")
        void receive(ConsumerRecord<String, String> record) {
            handle(record);
        }
    }

    /** What the manual warns of: it returns, and so acknowledges, before the record is handled. */
    record HandOffListener(@Qualifier("payments") ManagedExecutor pool) {

        @KafkaListener(topics = "${topic}")
        void receive(ConsumerRecord<String, String> record) {
            pool.serial(record.key()).execute(() -> handle(record));
        }
    }
}
