package dev.weir.benchmarks.loads;

import java.util.concurrent.ExecutorService;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.slf4j.MDC;

/** One of JMH's threads, which offers work to the shared pool. */
@State(Scope.Thread)
public abstract class Submitter {

    @Param("0")
    int mdcEntries;

    Fixture fixture;
    ExecutorService executor;
    Burst burst;

    @Setup
    public void attach(Fixture shared) {
        fixture = shared;
        executor = shared.executor;
        burst = new Burst(shared.size, shared::task);
    }

    /** For each iteration, because JMH may move a state to another thread in between. */
    @Setup(Level.Iteration)
    public void fillMdc() {
        for (int i = 0; i < mdcEntries; i++) {
            MDC.put("key" + i, "value" + i);
        }
    }
}
