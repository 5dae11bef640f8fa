package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one run of an incident, and what to measure during it.
 *
 * @param restore undoes what the steps changed, however the run ends
 */
record Plan(List<Clients> clients, List<Step> steps, List<Chart> charts, Runnable restore) {

    int seconds() {
        return steps.stream().mapToInt(Step::seconds).sum();
    }

    /** Makes a change, and then sends each kind of client's requests at its rate a second. */
    record Step(String title, int seconds, Map<Clients, Integer> rates, Runnable change) {

        Step(String title, int seconds, Map<Clients, Integer> rates) {
            this(title, seconds, rates, () -> {});
        }
    }

    record Chart(String title, List<Line> lines) {

        Chart(String title, Line... lines) {
            this(title, List.of(lines));
        }

        /** How much of its limit the pool uses. */
        static Chart ofUse(String title, ManagedExecutor pool) {
            return new Chart(
                    title,
                    new Line("Busy", Tone.MAIN, () -> pool.snapshot().threads().active()),
                    new Line(
                            "Limit",
                            Tone.REFERENCE,
                            () -> pool.snapshot().threads().limit()));
        }
    }

    /** A reading of null leaves a gap. */
    record Line(String label, Tone tone, Supplier<@Nullable Number> reading) {}

    /** How a line is drawn. */
    enum Tone {
        MAIN,
        WARNING,
        BAD,
        REFERENCE
    }
}
