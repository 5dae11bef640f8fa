package dev.weir.faults;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Waits that fail instead of hanging, and say what they waited for. */
final class Checks {

    private Checks() {}

    static <T> T resultOf(String what, Future<T> future) {
        try {
            return future.get(20, SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError(what + " failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError(what + " did not end", e);
        }
    }

    static Throwable failureOf(String what, CompletableFuture<?> future) {
        // Polled, because a thread that waits on a JDK-made future may be the one to run its callbacks.
        await(what + " ends", future::isDone);
        assertThat(future).as(what).isCompletedExceptionally();
        Throwable failure = future.handle((result, thrown) -> thrown).join();
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }

    /** Polls less often as time passes, since dozens of threads may be doing so at once. */
    static void await(String what, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval((polls, previous) -> Duration.ofMillis(Math.min(2L * polls, 30)))
                    .atMost(Duration.ofSeconds(20))
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Expected that " + what, e);
        }
    }

    static Optional<Finding> finding(ManagedExecutor pool, Finding.Kind kind) {
        return pool.snapshot().findings().stream()
                .filter(finding -> finding.kind() == kind)
                .findAny();
    }

    static Finding awaitFinding(ManagedExecutor pool, Finding.Kind kind) {
        await(kind + " is raised", () -> finding(pool, kind).isPresent());
        return finding(pool, kind).orElseThrow();
    }

    /** Checks all the cases at once, for tests that mostly wait for time to pass. */
    static <T> void sideBySide(Collection<T> cases, Consumer<T> check) {
        List<Executable> started = cases.stream()
                .<Executable>map(each -> {
                    CompletableFuture<Void> run = Races.beside(() -> check.accept(each));
                    return () -> resultOf(each.toString(), run);
                })
                .toList();
        Assertions.assertAll(started);
    }

    /** Only where time itself is the subject. */
    static void letPass(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The body of a child JVM's {@code main}. It exits even if a broken pool's threads live on. */
    @SuppressWarnings("CatchAndPrintStackTrace")
    static void runAndExit(Executable checks) {
        int status = 1;
        try {
            checks.execute();
            status = 0;
        } catch (Throwable failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
