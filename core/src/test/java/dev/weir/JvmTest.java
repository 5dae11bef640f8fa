package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.ChildJvm;
import dev.weir.testing.Gate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** What shows only in a JVM of its own. */
@SuppressWarnings({"SystemOut", "FutureReturnValueIgnored"})
class JvmTest {

    @Test
    void aJvmThatHidesTheJdksStagesIsReportedAndTheyAreRefusedInsteadOfDropped() throws Exception {
        String output = ChildJvm.run(DiscardAJdkFuture.class, "--limit-modules=java.se");

        assertThat(output)
                .containsPattern("ERROR.*Weir cannot see into the tasks of CompletableFuture")
                .contains("findings: [UNSUPPORTED_JVM]", "the task cannot be discarded");
    }

    @Test
    void readingTheJdksStagesPrintsNoWarning() throws Exception {
        assertThat(ChildJvm.run(DiscardAJdkFuture.class))
                .contains("findings: []", "future failed: true")
                .doesNotContain("WARNING");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void aScheduledPoolOfVirtualThreadsKeepsTheJvmAlive() throws Exception {
        assertThat(ChildJvm.run(ScheduleAndReturn.class)).contains("the task ran");
    }

    static final class DiscardAJdkFuture {

        public static void main(String[] arguments) {
            ManagedExecutor pool = ManagedExecutor.builder("orders")
                    .maxSize(1)
                    .queueCapacity(0)
                    .rejectionPolicy(RejectionPolicy.DISCARD)
                    .build();
            System.out.println("findings: "
                    + pool.snapshot().findings().stream().map(Finding::kind).toList());
            pool.execute(new Gate());
            try {
                System.out.println("future failed: "
                        + CompletableFuture.runAsync(() -> {}, pool).isCompletedExceptionally());
            } catch (RejectedExecutionException e) {
                System.out.println(e.getMessage());
            }
            pool.shutdownNow();
        }
    }

    static final class ScheduleAndReturn {

        public static void main(String[] arguments) {
            ManagedScheduledExecutor pool =
                    ManagedExecutor.builder("jobs").threads(ThreadKind.VIRTUAL).buildScheduled();
            pool.schedule(
                    () -> {
                        System.out.println("the task ran");
                        pool.shutdown();
                    },
                    500,
                    TimeUnit.MILLISECONDS);
        }
    }
}
