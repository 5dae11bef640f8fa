package dev.weir.frameworks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.weir.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/** A bean to which an application reports its results. It also reads the log. */
public final class Probe extends AppenderBase<ILoggingEvent> {

    private final Queue<String> results = new ConcurrentLinkedQueue<>();
    private final Queue<String> threads = new ConcurrentLinkedQueue<>();
    private final Queue<String> warnings = new ConcurrentLinkedQueue<>();
    private final Queue<String> findings = new ConcurrentLinkedQueue<>();
    private final Semaphore noted = new Semaphore(0);

    /** Notes a result, and the thread that has it. */
    public <T> T note(T result) {
        threads.add(Thread.currentThread().getName().replaceAll("-?\\d+", ""));
        results.add(String.valueOf(result));
        noted.release();
        return result;
    }

    /** Waits for this many more results. */
    public void await(int count) throws InterruptedException {
        assertThat(noted.tryAcquire(count, 60, SECONDS))
                .as("%d more results, with %s so far", count, results)
                .isTrue();
    }

    void noteFinding(Finding finding) {
        findings.add(finding.kind() + " " + finding.evidence());
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
            warnings.add(event.getLevel() + " " + event.getFormattedMessage());
        }
    }

    Observed observed(Duration timeToClose) {
        return new Observed(
                results.stream().sorted().toList(),
                Set.copyOf(threads),
                List.copyOf(warnings),
                List.copyOf(findings),
                timeToClose);
    }
}
