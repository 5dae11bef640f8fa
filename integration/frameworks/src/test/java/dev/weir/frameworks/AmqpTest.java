package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.qpid.server.SystemLauncher;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.amqp.core.Declarables;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.rabbit.annotation.EnableRabbit;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.DirectRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;

/** RabbitMQ's client, on an embedded Qpid Broker-J. */
class AmqpTest {

    private static final SystemLauncher BROKER = new SystemLauncher();

    private static int port;

    @BeforeAll
    static void startBroker(@TempDir Path work) throws Exception {
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        BROKER.startup(Map.of(
                "type",
                "Memory",
                "initialConfigurationLocation",
                AmqpTest.class.getResource("/qpid.json").toString(),
                "startupLoggedToSystemOut",
                false,
                "context",
                Map.of("port", String.valueOf(port), "qpid.work_dir", work.toString())));
    }

    @AfterAll
    static void stopBroker() {
        BROKER.shutdown();
    }

    @EnableRabbit
    static class Clients {

        @Bean
        CachingConnectionFactory connections(@Qualifier("deliveries") Executor executor) {
            var connections = new CachingConnectionFactory("127.0.0.1", port);
            connections.setExecutor(executor);
            return connections;
        }

        @Bean
        RabbitAdmin admin(CachingConnectionFactory connections) {
            return new RabbitAdmin(connections);
        }

        @Bean
        Declarables queues() {
            return new Declarables(
                    QueueBuilder.nonDurable("simple").build(),
                    QueueBuilder.nonDurable("direct").build());
        }

        @Bean
        SimpleRabbitListenerContainerFactory simple(
                CachingConnectionFactory connections, @Qualifier("consumers") Executor executor) {
            var factory = new SimpleRabbitListenerContainerFactory();
            factory.setConnectionFactory(connections);
            factory.setTaskExecutor(executor);
            factory.setReceiveTimeout(100L);
            return factory;
        }

        @Bean
        DirectRabbitListenerContainerFactory direct(CachingConnectionFactory connections) {
            var factory = new DirectRabbitListenerContainerFactory();
            factory.setConnectionFactory(connections);
            return factory;
        }
    }

    record Listeners(Probe probe) {

        @RabbitListener(queues = "simple", containerFactory = "simple", concurrency = "2")
        @RabbitListener(queues = "direct", containerFactory = "direct")
        void receive(String message) {
            probe.note(message);
        }
    }

    @Test
    void bothKindsOfContainerRunOnPools() throws Exception {
        Observed seen = new Comparison(Listeners.class, Clients.class)
                .move("consumers", TASK_EXECUTOR, 2)
                .move("deliveries", TASK_EXECUTOR, 2)
                .assertSame((context, probe) -> {
                    var template = new RabbitTemplate(context.getBean(CachingConnectionFactory.class));
                    template.convertAndSend("simple", "first");
                    template.convertAndSend("direct", "second");
                    probe.await(2);
                });

        assertThat(seen.results()).containsExactly("first", "second");
        assertThat(seen.threads()).containsOnly("consumers", "deliveries");
    }
}
