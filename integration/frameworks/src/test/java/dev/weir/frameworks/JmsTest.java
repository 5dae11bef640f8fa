package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;

/** On Artemis, in the same JVM. */
class JmsTest {

    record Listeners(Probe probe) {

        @Bean
        static DefaultJmsListenerContainerFactory jmsListenerContainerFactory(
                ConnectionFactory connections, @Qualifier("jms") Executor executor) {
            var factory = new DefaultJmsListenerContainerFactory();
            factory.setConnectionFactory(connections);
            factory.setTaskExecutor(executor);
            factory.setReceiveTimeout(20L);
            return factory;
        }

        @JmsListener(destination = "a")
        @JmsListener(destination = "b")
        @JmsListener(destination = "c")
        void receive(String message) {
            probe.note(message);
        }
    }

    @Test
    void threeContainersShareTwoThreads() throws Exception {
        Observed seen = new Comparison(Listeners.class)
                .autoConfigure("JmsAuto|Artemis")
                .properties("spring.artemis.mode=embedded", "spring.artemis.embedded.queues=a,b,c")
                .move("jms", TASK_EXECUTOR, 2)
                .assertSame((context, probe) -> {
                    for (String queue : List.of("a", "b", "c")) {
                        context.getBean(JmsTemplate.class).convertAndSend(queue, "to " + queue);
                    }
                    probe.await(3);
                });

        assertThat(seen.results()).containsExactly("to a", "to b", "to c");
        assertThat(seen.threads()).containsOnly("jms");
    }
}
