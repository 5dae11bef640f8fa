package dev.weir.benchmarks.sizing;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntSupplier;

/** Past its knee, each call takes longer in more than proportion, so its throughput falls. */
final class Overloadable implements Downstream {

    private final IntSupplier knee;
    private final double millis;
    private final DoubleUnaryOperator slowdown;
    private final AtomicInteger serving = new AtomicInteger();

    Overloadable(IntSupplier knee, double millis) {
        this(knee, millis, load -> Math.pow(load, 1.5));
    }

    /** @param slowdown from the calls over the knee to the time of a call over its usual time */
    Overloadable(IntSupplier knee, double millis, DoubleUnaryOperator slowdown) {
        this.slowdown = slowdown;
        this.knee = knee;
        this.millis = millis;
    }

    @Override
    public void call() {
        double load = Math.max(1, (double) serving.incrementAndGet() / knee.getAsInt());
        Downstream.sleep(Downstream.around(millis) * slowdown.applyAsDouble(load));
        serving.decrementAndGet();
    }
}
