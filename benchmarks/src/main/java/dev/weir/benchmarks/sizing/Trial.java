package dev.weir.benchmarks.sizing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;

/**
 * What one contender did in one case.
 *
 * @param perSecond the successes of each pool, after the time to settle
 * @param limits the pools' limits added up, ten times a second from the start
 */
record Trial(Contender contender, List<Double> perSecond, List<Integer> limits, double meanLimit) {

    static final int READINGS_PER_SECOND = 10;

    private static final int BETWEEN_STARTS_MILLIS = 300;

    static Trial run(Case test, Contender contender) throws Exception {
        int settle = READINGS_PER_SECOND * test.settleSeconds();
        int measured = READINGS_PER_SECOND * test.seconds();
        try (Downstream downstream = test.downstream().call()) {
            List<Feeder> pools = new ArrayList<>();
            for (int i = 0; i < test.pools(); i++) {
                Downstream.sleep(i == 0 ? 0 : BETWEEN_STARTS_MILLIS);
                pools.add(new Feeder(contender.start().get(), downstream, test.perSecond()));
            }
            List<Integer> limits = new ArrayList<>();
            long start = System.nanoTime();
            for (int reading = 1; reading <= settle + measured; reading++) {
                Downstream.sleep(1e3 * reading / READINGS_PER_SECOND - (System.nanoTime() - start) / 1e6);
                limits.add(pools.stream()
                        .mapToInt(pool -> pool.running.limit().getAsInt())
                        .sum());
                if (reading == settle) {
                    pools.forEach(pool -> pool.successes.reset());
                }
            }
            List<Double> rates = pools.stream()
                    .map(pool -> pool.successes.doubleValue() * READINGS_PER_SECOND / measured)
                    .toList();
            for (Feeder pool : pools) {
                pool.stop();
            }
            double meanLimit = limits.stream()
                    .skip(settle)
                    .mapToInt(limit -> limit)
                    .average()
                    .orElseThrow();
            return new Trial(contender, rates, limits, meanLimit);
        }
    }

    double throughput() {
        return perSecond.stream().mapToDouble(rate -> rate).sum();
    }

    /** The slowest pool's throughput, as a share of an even split. */
    double leastShare() {
        return Collections.min(perSecond) * perSecond.size() / throughput();
    }

    /** Submits to one pool, as fast as that accepts or at random times. */
    private static final class Feeder {
        final Contender.Running running;
        final LongAdder successes = new LongAdder();
        private final Thread thread;

        Feeder(Contender.Running running, Downstream downstream, double perSecond) {
            this.running = running;
            this.thread = new Thread(() -> feed(downstream, perSecond));
            thread.start();
        }

        private void feed(Downstream downstream, double perSecond) {
            var random = new SplittableRandom(1);
            double due = System.nanoTime() / 1e6;
            try {
                while (!Thread.currentThread().isInterrupted()) {
                    due += perSecond == 0 ? 0 : random.nextExponential() * 1e3 / perSecond;
                    Downstream.sleep(due - System.nanoTime() / 1e6);
                    running.submit().accept(() -> {
                        downstream.call();
                        successes.increment();
                        return null;
                    });
                }
            } catch (RejectedExecutionException stopped) {
                // The trial is over.
            }
        }

        void stop() throws InterruptedException {
            thread.interrupt();
            thread.join();
            running.threads().shutdownNow();
            running.threads().awaitTermination(10, SECONDS);
        }
    }
}
