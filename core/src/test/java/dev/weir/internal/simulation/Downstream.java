package dev.weir.internal.simulation;

import dev.weir.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** What a simulated task waits for. Each property can change in mid-run, and then applies to the calls that begin later. */
public final class Downstream {

    public static final double HANG = Double.POSITIVE_INFINITY;

    private final Events events;
    private final Random random;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private ToDoubleFunction<Random> millis;
    private int knee = Integer.MAX_VALUE;
    private double failureShare;
    private int active;

    Downstream(Events events, Random random, double meanMillis) {
        this.events = events;
        this.random = random;
        takes(meanMillis);
    }

    /** From half of this to one and a half times as much. */
    public Downstream takes(double meanMillis) {
        return takes(draw -> meanMillis * (0.5 + draw.nextDouble()));
    }

    public Downstream takes(ToDoubleFunction<Random> drawnMillis) {
        millis = drawnMillis;
        return this;
    }

    /** It serves this many calls at once, and the rest queue. */
    public Downstream knee(int calls) {
        knee = calls;
        serveWaiting();
        return this;
    }

    /** This share of the calls fails, whatever the load. */
    public Downstream fails(double share) {
        failureShare = share;
        return this;
    }

    /** The caller is told whether it succeeded. */
    void call(Consumer<Boolean> caller) {
        waiting.add(() -> {
            boolean succeeds = random.nextDouble() >= failureShare;
            active++;
            events.after((long) Math.min(Clock.NEVER, millis.applyAsDouble(random) * Events.MS), () -> {
                active--;
                serveWaiting();
                caller.accept(succeeds);
            });
        });
        serveWaiting();
    }

    private void serveWaiting() {
        while (active < knee && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
