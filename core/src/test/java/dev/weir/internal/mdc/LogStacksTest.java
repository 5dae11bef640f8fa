package dev.weir.internal.mdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.RejectionPolicy;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.logging.log4j.ThreadContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** Every push goes onto both Log4j's stack and one of SLF4J's. */
class LogStacksTest {

    private final ManagedExecutor pool = ManagedExecutor.builder("a")
            .maxSize(1)
            .queueCapacity(1)
            .rejectionPolicy(RejectionPolicy.CALLER_RUNS)
            .build();
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @AfterEach
    void clear() {
        release.complete(null);
        pool.shutdownNow();
        Mdc.reset();
    }

    @Test
    void theNextTaskDoesNotSeeWhatATaskPushed() {
        pool.execute(() -> push("first"));

        assertThat(pool.supplyAsync(LogStacksTest::stacks).join()).isEmpty();
    }

    @Test
    void norDoesAStageOfItsFutureOrTheStageAfterThat() {
        CompletableFuture<List<String>> seen = pool.runAsync(() -> {
                    release.join();
                    push("task");
                })
                .thenApply(done -> {
                    List<String> stacks = stacks();
                    push("stage");
                    return stacks;
                })
                .thenCombine(
                        release,
                        (first, done) -> List.of(first, stacks()).stream()
                                .flatMap(List::stream)
                                .toList());
        release.complete(null);

        assertThat(seen.join()).isEmpty();
    }

    @Test
    void aStageDoesNotSeeOrChangeTheStacksOfTheThreadThatCompletesItsSource() {
        CompletableFuture<Void> source = pool.runAsync(release::join);
        CompletableFuture<List<String>> seen = source.thenApply(done -> {
            List<String> stacks = stacks();
            push("stage");
            return stacks;
        });
        push("outer");
        push("inner");

        source.complete(null);

        assertThat(seen.join()).isEmpty();
        assertThat(stacks()).containsExactly("outer", "inner", "inner", "outer");
    }

    @Test
    void aTaskOnItsCallerSeesTheCallersStacksAndLeavesThemAsTheyWere() {
        pool.execute(release::join);
        pool.execute(release::join);
        push("caller");
        List<String> seen = new ArrayList<>();

        pool.execute(() -> {
            seen.addAll(stacks());
            push("task");
        });

        assertThat(seen).containsExactly("caller", "caller").isEqualTo(stacks());
    }

    private static void push(String message) {
        ThreadContext.push(message);
        MDC.pushByKey("step", message);
    }

    private static List<String> stacks() {
        List<String> all = new ArrayList<>(ThreadContext.getImmutableStack().asList());
        Deque<String> keyed = MDC.getMDCAdapter().getCopyOfDequeByKey("step");
        all.addAll(keyed == null ? List.of() : keyed);
        return all;
    }
}
