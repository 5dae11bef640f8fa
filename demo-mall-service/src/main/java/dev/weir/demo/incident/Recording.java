package dev.weir.demo.incident;

import dev.weir.Finding;
import dev.weir.demo.incident.Report.Note;
import dev.weir.demo.incident.Report.Row;
import dev.weir.demo.incident.Report.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has been measured in one run. The run's thread writes it, and requests read it. */
final class Recording {

    private static final int DECISIONS_SHOWN = 4;

    private final Incident incident;
    private final Plan plan;
    private final double timeScale;
    private final boolean repeat;
    private final Instant started = Instant.now();
    private final Map<Plan.Step, Map<Clients, Tally>> tallies = new HashMap<>();
    private final List<Double> times = new ArrayList<>();
    private final Map<Plan.Line, List<@Nullable Number>> values = new HashMap<>();
    private final Map<String, Note> findings = new LinkedHashMap<>();
    private List<Finding> lastFindings;
    private List<Note> decisions = List.of();
    private double elapsed;
    private State state = State.RUNNING;

    /** {@code repeat} says that the run before was of the same incident. */
    Recording(Incident incident, Plan plan, double timeScale, boolean repeat) {
        this.incident = incident;
        this.plan = plan;
        this.timeScale = timeScale;
        this.repeat = repeat;
        this.lastFindings = incident.pool().snapshot().findings();
    }

    synchronized Tally tally(Plan.Step step, Clients clients) {
        return tallies.computeIfAbsent(step, begun -> new LinkedHashMap<>())
                .computeIfAbsent(clients, first -> new Tally());
    }

    /** Reads every line of the charts, and what the pool says of itself. */
    synchronized void sample(Plan.Step step, double time) {
        plan.clients().forEach(clients -> clients.closeWindow(time - elapsed));
        elapsed = time;
        times.add(time);
        for (Plan.Chart chart : plan.charts()) {
            chart.lines().forEach(line -> valuesOf(line).add(line.reading().get()));
        }
        // A finding stays unchanged for some seconds after its cause, which may have been in an earlier step.
        List<Finding> findingsBefore = lastFindings;
        lastFindings = incident.pool().snapshot().findings();
        for (Finding finding : lastFindings) {
            String kind = finding.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
            String label = "Step " + (plan.steps().indexOf(step) + 1) + ", " + kind;
            if (!findingsBefore.contains(finding) && isOfThisRun(finding, step)) {
                findings.put(label, new Note(label, finding.evidence()));
            }
        }
        decisions = incident.pool().diagnose().decisions().stream()
                .filter(decision -> decision.time().isAfter(started))
                .limit(DECISIONS_SHOWN)
                .map(decision -> new Note(decision.from() + " to " + decision.to(), decision.reason()))
                .toList();
    }

    /** A finding outlives its run, and its figures go on changing. A repeat brings its cause back, once requests suffer. */
    private boolean isOfThisRun(Finding finding, Plan.Step step) {
        return finding.since().isAfter(started)
                || (repeat && rowsOf(step).stream().anyMatch(row -> row.degraded() + row.refused() + row.failed() > 0));
    }

    synchronized void end(State last) {
        state = last;
    }

    synchronized Report report() {
        List<Report.Step> steps = new ArrayList<>();
        double start = 0;
        for (Plan.Step step : plan.steps()) {
            steps.add(new Report.Step(step.title(), start, rowsOf(step)));
            start += step.seconds() * timeScale;
        }
        return new Report(
                incident.description(),
                incident.pool().name(),
                state,
                elapsed,
                start,
                steps,
                List.copyOf(times),
                plan.charts().stream().map(this::chartOf).toList(),
                List.copyOf(findings.values()),
                decisions);
    }

    private List<Row> rowsOf(Plan.Step step) {
        List<Row> rows = new ArrayList<>();
        tallies.getOrDefault(step, Map.of())
                .forEach((clients, tally) -> rows.add(new Row(
                        clients.label(),
                        tally.count(Result.COMPLETE),
                        tally.count(Result.DEGRADED),
                        tally.count(Result.REFUSED),
                        tally.count(Result.FAILED),
                        tally.medianMillis())));
        return rows;
    }

    private Report.Chart chartOf(Plan.Chart chart) {
        return new Report.Chart(
                chart.title(),
                chart.lines().stream()
                        .map(line -> new Report.Line(line.label(), line.tone(), new ArrayList<>(valuesOf(line))))
                        .toList());
    }

    private List<@Nullable Number> valuesOf(Plan.Line line) {
        return values.computeIfAbsent(line, first -> new ArrayList<>());
    }
}
