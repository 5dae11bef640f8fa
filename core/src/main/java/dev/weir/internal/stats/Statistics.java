package dev.weir.internal.stats;

import dev.weir.Diagnosis;
import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.TaskInfo;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.snapshot.DiagnosisValues.TaskNameValues;
import dev.weir.internal.util.Memory;
import dev.weir.internal.util.PerClass;
import dev.weir.internal.util.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's statistics. They are kept by task name only; the pool's totals are summed when somebody reads them. */
public final class Statistics {

    private static final int MAX_NAMES = 100;
    private static final int LONGEST_NAME = 200;

    static {
        Memory.preload(Buckets.class, RunTotals.class, Outcome.class, Double.class);
    }

    private final String pool;
    private final Map<String, TaskStatistics> byName = new ConcurrentHashMap<>();
    private final Map<String, Label> labels = new ConcurrentHashMap<>();
    private final AtomicInteger namesLeft = new AtomicInteger(MAX_NAMES);
    private final AtomicInteger nextIndex = new AtomicInteger();
    private final AtomicInteger joining = new AtomicInteger();
    private final Counter lateReturns = new Counter();
    private final Stripes stripes = new Stripes(MAX_NAMES + 2);
    private final TaskStatistics unnamed = new TaskStatistics(MAX_NAMES + 1, stripes);

    /** A label does not lead back here, so a class that outlives the pool does not keep it. */
    private final PerClass<Label> classLabels =
            new PerClass<>(type -> label(TaskClass.of(type).name()));

    /** Null for a wrapper, so that any other task takes one lookup. */
    private final PerClass<@Nullable Label> plainLabels =
            new PerClass<>(type -> TaskClass.of(type).isWrapper() ? null : classLabels.get(type));

    public Statistics(String pool) {
        this.pool = pool;
    }

    public Label label(String name) {
        Label known = labels.get(name);
        if (known != null) {
            return known;
        }
        var info = new TaskInfo(pool, Text.oneLine(name, LONGEST_NAME));
        Label kept = labels.computeIfAbsent(
                info.name(),
                key -> namesLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                        ? new Label(info, statisticsOf(key))
                        : null);
        return kept != null ? kept : new Label(info, statisticsOf(Diagnosis.OTHER_NAMES));
    }

    /** The label of a task that was given no name. */
    public Label labelOf(Object payload) {
        Label own = plainLabels.get(payload.getClass());
        return own != null ? own : classLabels.get(TaskClass.namingClass(payload));
    }

    /** The tasks that count as timed out at their deadlines, and then ran to their end without failing. */
    public Counter lateReturns() {
        return lateReturns;
    }

    /** For a task whose label could not be made for want of memory. */
    public void countUnnamed(Outcome outcome) {
        unnamed.count(outcome);
    }

    /** How many of the pool's threads are parked on its own futures now. Each counts itself in and out. */
    public AtomicInteger joining() {
        return joining;
    }

    public Stripes stripes() {
        return stripes;
    }

    private TaskStatistics statisticsOf(String name) {
        return byName.computeIfAbsent(name, key -> new TaskStatistics(nextIndex.getAndIncrement(), stripes));
    }

    public Map<Outcome, Long> outcomes() {
        return outcomesOf(
                Stream.concat(byName.values().stream(), Stream.of(unnamed)).toList());
    }

    /** Cheaper than {@link #outcomes}, and without the tasks that could not be named. */
    public long count(Outcome outcome) {
        return byName.values().stream().mapToLong(tasks -> tasks.sum(outcome)).sum();
    }

    /** How many runs of each name have succeeded or failed as expected, and how many have timed out or failed otherwise. */
    public void visitResults(ResultVisitor visitor) {
        byName.forEach((name, tasks) -> visitor.visit(
                name,
                tasks.sum(Outcome.SUCCEEDED) + tasks.expectedFailures.sum(),
                tasks.sum(Outcome.FAILED) + tasks.sum(Outcome.TIMED_OUT) - tasks.expectedFailures.sum()));
    }

    /** See {@link #visitResults}. */
    public interface ResultVisitor {
        void visit(String name, long succeeded, long failed);
    }

    public Histogram waitTime() {
        return merge(byName.values(), tasks -> tasks.waits);
    }

    public Histogram runTime() {
        return merge(byName.values(), tasks -> tasks.runs);
    }

    /** Cheaper than {@link #runTime}, for the parts of the pool that keep asking. */
    public RunTotals runTotals() {
        return byName.values().stream().map(tasks -> tasks.runs.totals()).reduce(RunTotals.NONE, RunTotals::plus);
    }

    /** The same for the runs that took no longer than this. */
    public RunTotals runTotalsUpTo(long nanos) {
        return byName.values().stream()
                .map(tasks -> tasks.runs.totalsUpTo(nanos))
                .reduce(RunTotals.NONE, RunTotals::plus);
    }

    public List<Diagnosis.TaskName> byName() {
        return byName.entrySet().stream()
                .map(entry -> describe(entry.getKey(), List.of(entry.getValue())))
                .sorted(Comparator.comparing(
                                (Diagnosis.TaskName name) -> name.runTime().total())
                        .reversed())
                .toList();
    }

    private static Diagnosis.TaskName describe(String name, List<TaskStatistics> one) {
        return new TaskNameValues(
                name, outcomesOf(one), merge(one, tasks -> tasks.waits), merge(one, tasks -> tasks.runs));
    }

    private static Map<Outcome, Long> outcomesOf(Collection<TaskStatistics> names) {
        var counts = new EnumMap<Outcome, Long>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            counts.put(
                    outcome,
                    names.stream().mapToLong(tasks -> tasks.sum(outcome)).sum());
        }
        return counts;
    }

    private static Histogram merge(
            Collection<TaskStatistics> names, Function<TaskStatistics, HistogramRecorder> times) {
        return HistogramRecorder.merge(names.stream().map(times).toList());
    }
}
