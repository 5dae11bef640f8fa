package dev.weir.internal.stats;

import dev.weir.Outcome;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The counts and times of the tasks with one name. */
final class Tally {

    private final LongAdder[] outcomes = new LongAdder[Outcome.values().length];
    final Recorder waits = new Recorder();
    final Recorder runs = new Recorder();

    final int number;
    private final Stripes stripes;

    Tally(int number, Stripes stripes) {
        this.number = number;
        this.stripes = stripes;
        Arrays.setAll(outcomes, ordinal -> new LongAdder());
    }

    @SuppressWarnings("EnumOrdinal")
    LongAdder counter(Outcome outcome) {
        return outcomes[outcome.ordinal()];
    }

    static long sum(Collection<Tally> tallies, Outcome outcome) {
        long sum = 0;
        for (Tally tally : tallies) {
            sum += tally.counter(outcome).sum() + (outcome == Outcome.SUCCEEDED ? tally.stripes.sum(tally.number) : 0);
        }
        return sum;
    }

    static Map<Outcome, Long> merge(Collection<Tally> tallies) {
        var counts = new EnumMap<Outcome, Long>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            counts.put(outcome, sum(tallies, outcome));
        }
        return counts;
    }
}
