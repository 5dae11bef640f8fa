package dev.weir.benchmarks.loads;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Reports the mean of something that a benchmark measures itself. For one submitter only: JMH would add several up. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Figure {

    private double sum;
    private int count;

    @Setup(Level.Iteration)
    public void reset() {
        sum = 0;
        count = 0;
    }

    public double figure() {
        return sum / count;
    }

    void add(double value) {
        sum += value;
        count++;
    }
}
