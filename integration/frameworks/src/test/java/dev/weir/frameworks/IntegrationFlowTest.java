package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static dev.weir.frameworks.Replaced.TASK_SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.dsl.Pollers;
import org.springframework.integration.store.SimpleMessageStore;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.messaging.MessageChannel;

class IntegrationFlowTest {

    private static final int GROUPS = 1500;

    static class Flows {

        @Bean
        SimpleMessageStore store() {
            return new SimpleMessageStore();
        }

        @Bean
        IntegrationFlow incomplete(SimpleMessageStore store, Probe probe) {
            return IntegrationFlow.from("parts")
                    .aggregate(groups ->
                            groups.messageStore(store).groupTimeout(3000).sendPartialResultOnExpiry(true))
                    .handle(group -> probe.note(group.getPayload()))
                    .get();
        }

        @Bean
        IntegrationFlow polled(Probe probe, @Qualifier("lines") Executor executor) {
            return IntegrationFlow.from("orders")
                    .channel(channels -> channels.queue())
                    .bridge(bridge -> bridge.poller(Pollers.fixedDelay(10).receiveTimeout(0)))
                    .split()
                    .channel(channels -> channels.executor(executor))
                    .handle(line -> probe.note(line.getPayload()))
                    .get();
        }
    }

    private final Comparison application = new Comparison(Flows.class)
            .autoConfigure("IntegrationAuto")
            .move("taskScheduler", TASK_SCHEDULER, 2)
            .move("lines", TASK_EXECUTOR, 2);

    @Test
    void anAggregatorReleasesEveryOpenGroup() throws Exception {
        Observed seen = application.assertSame((context, probe) -> {
            var parts = context.getBean("parts", MessageChannel.class);
            for (int group = 0; group < GROUPS; group++) {
                parts.send(MessageBuilder.withPayload(group)
                        .pushSequenceDetails(group, 1, 2)
                        .build());
            }
            probe.await(GROUPS);
            // On Spring, the close may interrupt a timer that is still removing its group.
            SimpleMessageStore store = context.getBean(SimpleMessageStore.class);
            await().until(() -> store.getMessageGroupCount() == 0);
        });

        assertThat(seen.results()).hasSize(GROUPS);
        assertThat(seen.threads()).containsOnly("taskScheduler");
    }

    @Test
    void aPollerFeedsAnExecutorChannel() throws Exception {
        Observed seen = application.assertSame((context, probe) -> {
            context.getBean("orders", MessageChannel.class)
                    .send(MessageBuilder.withPayload(List.of("pen", "ink")).build());
            probe.await(2);
        });

        assertThat(seen.results()).containsExactly("ink", "pen");
        assertThat(seen.threads()).containsOnly("lines");
    }
}
