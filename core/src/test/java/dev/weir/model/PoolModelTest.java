package dev.weir.model;

import dev.weir.Outcome;
import dev.weir.RejectionPolicy;
import dev.weir.model.Step.Cancel;
import dev.weir.model.Step.Finish;
import dev.weir.model.Step.Resize;
import dev.weir.model.Step.Shutdown;
import dev.weir.model.Step.Submit;
import dev.weir.model.Step.Way;
import dev.weir.testing.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

class PoolModelTest {

    /** The number of tries is {@code jqwik.tries.default}. */
    @Property(seed = "20270102")
    @StatisticsReport(onFailureOnly = true)
    void aPoolAgreesWithItsModelAfterEveryStep(
            @ForAll("kinds") Kind kind,
            @ForAll("sizes") Resize first,
            @ForAll("work") List<Step> before,
            @ForAll("endings") List<Step> ending,
            @ForAll boolean withCalls)
            throws InterruptedException {
        // The model knows the number of threads only until the first call.
        List<Step> steps = Stream.concat(before.stream(), ending.stream())
                .filter(step -> withCalls || !step.equals(new Submit(Way.CALL)))
                .toList();
        View end = Trial.run(kind, first, steps);

        // Guards the generators: steps that never filled a pool would agree with any model.
        for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.EXPIRED, Outcome.TIMED_OUT))) {
            Statistics.label(outcome.name())
                    .collect(end.outcomes().containsKey(outcome))
                    .coverage(reached -> reached.check(true).count(trials -> trials >= 3));
        }
    }

    @Provide
    Arbitrary<Kind> kinds() {
        return Arbitraries.of(Kind.available());
    }

    @Provide
    Arbitrary<Resize> sizes() {
        return Combinators.combine(upTo(3), upTo(2), upTo(3), Arbitraries.of(RejectionPolicy.class))
                .as((core, more, capacity, policy) -> new Resize(Math.min(core, more + 1), more + 1, capacity, policy));
    }

    @Provide
    Arbitrary<List<Step>> work() {
        return steps().list().ofMinSize(1).ofMaxSize(40).withSizeDistribution(RandomDistribution.uniform());
    }

    /** Shutdown comes late, because little can happen after it. */
    @Provide
    Arbitrary<List<Step>> endings() {
        return Arbitraries.<Step>frequencyOf(Tuple.of(3, steps()), Tuple.of(1, either().map(Shutdown::new)))
                .list()
                .ofMaxSize(10);
    }

    private Arbitrary<Step> steps() {
        return Arbitraries.frequencyOf(
                Tuple.of(9, Arbitraries.of(Way.class).map(Submit::new)),
                Tuple.of(2, Arbitraries.just(new Submit(Way.CALL))),
                Tuple.of(3, Combinators.combine(upTo(2), either()).as(Finish::new)),
                Tuple.of(2, Combinators.combine(upTo(7), either()).as(Cancel::new)),
                Tuple.of(2, sizes().map(Step.class::cast)));
    }

    private static Arbitrary<Integer> upTo(int most) {
        return Arbitraries.of(IntStream.rangeClosed(0, most).boxed().toList());
    }

    private static Arbitrary<Boolean> either() {
        return Arbitraries.of(false, true);
    }
}
