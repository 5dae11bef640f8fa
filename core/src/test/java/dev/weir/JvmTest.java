package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.ChildJvm;
import dev.weir.testing.DiscardAJdkFuture;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.slf4j.MDC;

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

    @Test
    void theModuleExportsOnlyTheApiAndWorksOnTheModulePath() throws Exception {
        String modules = Stream.of(ManagedExecutor.class, MDC.class)
                .map(JvmTest::locationOf)
                .collect(Collectors.joining(File.pathSeparator));

        String output = ChildJvm.run(DiscardAJdkFuture.class, "--module-path", modules, "--add-modules", "dev.weir");

        assertThat(output).contains("exports: [dev.weir]", "findings: []", "future failed: true");
    }

    private static String locationOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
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
