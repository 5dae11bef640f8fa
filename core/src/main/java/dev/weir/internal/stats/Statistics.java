package dev.weir.internal.stats;

import dev.weir.Diagnosis;
import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.TaskInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A pool's statistics. They are kept by task name only; the pool's totals are summed when somebody reads them. */
public final class Statistics {

    private static final int MOST_NAMES = 100;
    private static final int LONGEST_NAME = 200;
    private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final String pool;
    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
    private final Map<String, Label> labels = new ConcurrentHashMap<>();
    private final AtomicInteger namesLeft = new AtomicInteger(MOST_NAMES);
    private final AtomicInteger talliesMade = new AtomicInteger();
    private final Stripes stripes = new Stripes(MOST_NAMES + 1);
    private final ClassValue<Label> classLabels = new ClassLabels(this);

    public Statistics(String pool) {
        this.pool = pool;
    }

    public Label label(String name) {
        Label known = labels.get(name);
        if (known != null) {
            return known;
        }
        String shortened = name.substring(0, Math.min(name.length(), LONGEST_NAME));
        var info = new TaskInfo(pool, LINE_BREAKING.matcher(shortened).replaceAll(" "));
        Label kept = labels.computeIfAbsent(
                info.name(),
                key -> namesLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0 ? new Label(info, tally(key)) : null);
        return kept != null ? kept : new Label(info, tally(Diagnosis.OTHER_NAMES));
    }

    /** The label of a task that was given no name. */
    public Label labelOf(Object payload) {
        return classLabels.get(payload.getClass());
    }

    public Stripes stripes() {
        return stripes;
    }

    private Tally tally(String name) {
        return tallies.computeIfAbsent(name, key -> new Tally(talliesMade.getAndIncrement(), stripes));
    }

    public Map<Outcome, Long> outcomes() {
        return Tally.merge(tallies.values());
    }

    public Histogram waitTime() {
        return Recorder.merge(
                tallies.values().stream().map(tally -> tally.waits).toList());
    }

    public Histogram runTime() {
        return Recorder.merge(tallies.values().stream().map(tally -> tally.runs).toList());
    }

    /** Cheaper than {@link #runTime}, for the parts of the pool that keep asking. */
    public RunTotals runTotals() {
        long count = 0;
        double nanos = 0;
        for (Tally tally : tallies.values()) {
            count += tally.runs.count();
            nanos += tally.runs.totalNanos();
        }
        return new RunTotals(count, nanos);
    }

    public List<Diagnosis.TaskName> byName() {
        return tallies.entrySet().stream()
                .map(entry -> describe(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(
                                (Diagnosis.TaskName name) -> name.runTime().total())
                        .reversed())
                .toList();
    }

    private static Diagnosis.TaskName describe(String name, Tally tally) {
        return new Diagnosis.TaskName(
                name,
                Tally.merge(List.of(tally)),
                Recorder.merge(List.of(tally.waits)),
                Recorder.merge(List.of(tally.runs)));
    }

    /** A label does not lead back here, so a class that outlives the pool does not keep it. */
    private static final class ClassLabels extends ClassValue<Label> {

        private static final String LAMBDA = "$$Lambda";

        private final Statistics statistics;

        ClassLabels(Statistics statistics) {
            this.statistics = statistics;
        }

        @Override
        protected Label computeValue(Class<?> type) {
            String name = type.getName();
            int lambda = name.indexOf(LAMBDA);
            // What follows is an address, which differs from run to run.
            return statistics.label(lambda < 0 ? name : name.substring(0, lambda + LAMBDA.length()));
        }
    }
}
