package dev.weir.internal.simulation;

import dev.weir.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** What a simulated task waits for. Each property can change in mid-run, and then applies to the calls that begin later. */
public final class Downstream {

    /** What it does with more calls than its knee. */
    public enum Excess {
        /** As a connection pool or a lock does. */
        QUEUES(0),
        /** As processors do: each call is slower, and its throughput stays the same. */
        SHARES(1),
        /** Its throughput falls. */
        SLOWS(1.5),
        /** Its throughput falls in proportion to the calls. */
        THRASHES(2),
        /** As a service that answers 429 does. */
        REFUSES(0);

        /** A call's time grows by this power of the calls over the knee, as they are when it begins. */
        private final double slowdown;

        Excess(double slowdown) {
            this.slowdown = slowdown;
        }
    }

    public static final double HANG = Double.POSITIVE_INFINITY;

    private static final long REFUSAL = 5 * Events.MS;

    private final Events events;
    private final Random random;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private ToDoubleFunction<Random> millis;
    private int knee = Integer.MAX_VALUE;
    private Excess excess = Excess.QUEUES;
    private double failureShare;
    private long betweenCalls;
    private long nextPermit;
    private Downstream next;
    private int active;
    private double servedMillis;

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

    public Downstream takes(double meanMillis, RunTimes distribution) {
        return takes(draw -> meanMillis * distribution.draw(draw));
    }

    /** It serves this many calls at once, and the rest queue. With 0 it hangs, until that changes. */
    public Downstream knee(int calls) {
        return knee(calls, Excess.QUEUES);
    }

    public Downstream knee(int calls, Excess treatment) {
        knee = calls;
        excess = treatment;
        serveWaiting();
        return this;
    }

    /** This share of the calls fails, whatever the load. */
    public Downstream fails(double share) {
        failureShare = share;
        return this;
    }

    /** Calls first wait for a permit, as from a client's rate limiter. */
    public Downstream rateLimit(double perSecond) {
        betweenCalls = (long) (Events.SECOND / perSecond);
        return this;
    }

    /** A call that succeeds here goes on to the other. */
    public Downstream then(Downstream other) {
        next = other;
        return this;
    }

    /** How long the calls that have ended would have taken, each alone. Unlike their number, it does not depend on the draws. */
    public double servedMillis() {
        return servedMillis;
    }

    /** The caller is told whether it succeeded. */
    void call(Consumer<Boolean> caller) {
        Consumer<Boolean> afterwards = succeeded -> {
            if (succeeded && next != null) {
                next.call(caller);
            } else {
                caller.accept(succeeded);
            }
        };
        if (betweenCalls == 0) {
            arrive(afterwards);
        } else {
            nextPermit = Math.max(events.now(), nextPermit + betweenCalls);
            events.at(nextPermit, () -> arrive(afterwards));
        }
    }

    private void arrive(Consumer<Boolean> caller) {
        if (excess == Excess.REFUSES && active >= knee) {
            events.after(REFUSAL, () -> caller.accept(false));
            return;
        }
        waiting.add(() -> {
            boolean succeeds = random.nextDouble() >= failureShare;
            active++;
            double slowdown = Math.pow(Math.max(1, (double) active / knee), excess.slowdown);
            double alone = millis.applyAsDouble(random);
            events.after((long) Math.min(Clock.NEVER, alone * slowdown * Events.MS), () -> {
                active--;
                servedMillis += alone;
                serveWaiting();
                caller.accept(succeeds);
            });
        });
        serveWaiting();
    }

    private void serveWaiting() {
        while ((active < knee || excess.slowdown > 0) && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
