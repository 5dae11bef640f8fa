package dev.weir.benchmarks.sizing;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * One row of the results.
 *
 * @param knee the fewest threads that give full throughput, in all the pools together; where it moves, its mean
 * @param fixedSizes the sizes to compare with; none if {@code possible} is known
 * @param possible the best throughput, or 0 to take that of the best fixed size
 * @param perSecond the rate at which tasks arrive, or 0 if there is always a backlog
 */
record Case(
        String name,
        Callable<Downstream> downstream,
        double knee,
        int max,
        List<Integer> fixedSizes,
        double possible,
        int settleSeconds,
        int seconds,
        int pools,
        double perSecond) {

    /** Measured from the tenth second. */
    static Case steady(String name, int knee, Callable<Downstream> downstream) {
        List<Integer> sizes = Stream.of(knee * 1.0, knee * 1.25, knee * 2.0)
                .map(size -> (int) Math.ceil(size))
                .toList();
        return new Case(name, downstream, knee, 20 * knee, sizes, 0, 10, 12, 1, 0);
    }

    Case measured(int after, int lasting) {
        return new Case(name, downstream, knee, max, fixedSizes, possible, after, lasting, pools, perSecond);
    }

    Case offered(double rate) {
        return new Case(name, downstream, knee, max, fixedSizes, possible, settleSeconds, seconds, pools, rate);
    }
}
