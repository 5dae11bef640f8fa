package dev.weir.internal.overload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.stats.RunTotals;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Puts the forecast in front of a simulated FIFO pool, on simulated time. */
class ForecastTest {

    private static final long MS = 1_000_000;
    private static final long TIMEOUT = 200 * MS;
    private static final int THREADS = 8;

    /** A request submits {@code entries} tasks. The first brings {@code fanOut} follow-ups, to the given depth. */
    @ParameterizedTest(name = "{0} entries, fan-out {1}, depth {2}, at {3} times capacity")
    @CsvSource({
        "1, 0, 0, 2", "1, 0, 0, 10",
        "1, 3, 2, 2", "1, 3, 2, 10",
        "3, 3, 1, 2", "3, 3, 1, 10",
        "1, 1, 9, 2", "1, 1, 9, 10"
    })
    void anOverloadedPoolSpendsItselfOnWholeRequests(int entries, int fanOut, int depth, int load) {
        var pool = new Simulation(entries, fanOut, depth);
        pool.offer(0.5, 5);

        assertThat(pool.offer(load, 20)).isGreaterThan(0.95);
        assertThat(pool.expired).isZero();
    }

    /** Free threads refuse nothing, so several such jobs can get in together, and some of their stages expire. */
    @Test
    void losesLittleToJobsThatAreMuchWiderThanThePool() {
        var pool = new Simulation(1, 20, 1);
        pool.offer(0.5, 5);

        assertThat(pool.offer(10, 20)).isGreaterThan(0.9);
    }

    @Test
    void keepsRoomForFollowUpsInAQueueThatFillsBeforeItsTimeout() {
        var pool = new Simulation(1, 3, 2);
        pool.room = 50;
        pool.offer(0.5, 5);

        assertThat(pool.offer(10, 20)).isGreaterThan(0.95);
        assertThat(pool.longestQueue).isLessThanOrEqualTo(50);
    }

    @Test
    void findsItsFeetWhenOverloadedFromTheStart() {
        var pool = new Simulation(1, 3, 2);
        pool.offer(10, 1);

        assertThat(pool.offer(10, 5)).isGreaterThan(0.95);
    }

    @Test
    void followsADependencyThatSlowsDown() {
        var pool = new Simulation(1, 3, 2);
        pool.offer(2, 5);
        pool.meanRun *= 3;
        pool.offer(6, 2);

        assertThat(pool.offer(6, 20)).isGreaterThan(0.95);
    }

    @Test
    void refusesNothingOnceTheOverloadHasDrained() {
        var pool = new Simulation(1, 3, 2);
        pool.offer(10, 5);
        pool.offer(0.6, 0.5);
        pool.refused = 0;

        pool.offer(0.6, 20);

        assertThat(pool.refused).isZero();
    }

    @Test
    void takesABurstThatCanStartInTime() {
        var pool = new Simulation(1, 0, 0);
        pool.offer(0.1, 5);

        // 80 tasks of 20 ms keep 8 threads busy for the timeout.
        for (int request = 0; request < 60; request++) {
            pool.request();
        }

        assertThat(pool.refused).isZero();
    }

    private static final class Simulation {

        private final Forecast forecast = new Forecast();
        private final Random random = new Random(1);
        private final Queue<Waiting> queue = new ArrayDeque<>();
        private final Queue<Running> running = new PriorityQueue<>(Comparator.comparingLong(Running::end));
        private final int entries;
        private final int fanOut;
        private final int depth;
        private Workload workload = Workload.UNKNOWN;
        private long meanRun = 20 * MS;
        private long room = 10_000;
        private int longestQueue;
        private long now;
        private long runs;
        private long runNanos;
        private long admitted;
        private long followUps;
        private long whole;
        private long refused;
        private long expired;

        Simulation(int entries, int fanOut, int depth) {
            this.entries = entries;
            this.fanOut = fanOut;
            this.depth = depth;
        }

        /** Offers requests at random times, and returns those finished whole as a share of the capacity. */
        double offer(double load, double seconds) {
            double nanosPerRequest = (double) tasksPerRequest() * meanRun / THREADS;
            long wholeBefore = whole;
            long end = now + (long) (seconds * 1000 * MS);
            while (now < end) {
                advanceTo(now + (long) (random.nextExponential() * nanosPerRequest / load));
                request();
            }
            return (whole - wholeBefore) * nanosPerRequest / (seconds * 1000 * MS);
        }

        void request() {
            var request = new Request(tasksPerRequest());
            long caller = random.nextLong();
            workload = workload.after(
                    new Workload.Totals(new RunTotals(runs, (double) runNanos, 0), RunTotals.NONE, admitted, followUps),
                    THREADS);
            for (int entry = 0; entry < entries; entry++) {
                if (running.size() == THREADS
                        && !forecast.tryReserve(
                                new Forecast.Queue(queue.size(), room, THREADS, workload.nanosPerTask(), TIMEOUT),
                                workload,
                                caller,
                                now)) {
                    refused++;
                    return;
                }
                enqueue(request, entry == 0 ? depth : 0);
            }
        }

        private int tasksPerRequest() {
            return entries + fanOut * depth;
        }

        private void advanceTo(long time) {
            while (!running.isEmpty() && running.peek().end <= time) {
                Running done = running.remove();
                now = done.end;
                runs++;
                runNanos += done.length;
                if (--done.task.request.tasksLeft == 0) {
                    whole++;
                }
                for (int stage = 0; done.task.depth > 0 && stage < fanOut; stage++) {
                    followUps++;
                    enqueue(done.task.request, stage == 0 ? done.task.depth - 1 : 0);
                }
                startTasks();
            }
            now = time;
        }

        private void enqueue(Request request, int depthLeft) {
            admitted++;
            queue.add(new Waiting(request, depthLeft, now));
            startTasks();
            longestQueue = Math.max(longestQueue, queue.size());
        }

        private void startTasks() {
            while (running.size() < THREADS && !queue.isEmpty()) {
                Waiting task = queue.remove();
                if (now - task.since >= TIMEOUT) {
                    expired++;
                } else {
                    long length = random.nextLong(meanRun / 2, meanRun * 3 / 2);
                    running.add(new Running(task, length, now + length));
                }
            }
        }
    }

    private static final class Request {

        int tasksLeft;

        Request(int tasks) {
            tasksLeft = tasks;
        }
    }

    private record Waiting(Request request, int depth, long since) {}

    private record Running(Waiting task, long length, long end) {}
}
