package dev.weir.demo.incident;

import dev.weir.demo.incident.Plan.Step;
import dev.weir.demo.incident.Report.State;
import java.util.HashMap;
import java.util.Map;

/** Follows an incident's plan once, until its time is up or its thread is interrupted. */
final class Run implements Runnable {

    private static final long TICK_MILLIS = 5;
    private static final double SAMPLE_SECONDS = 0.5;

    /** After a pause of the process, older requests are skipped, so that they do not all arrive at once. */
    private static final double CATCH_UP_SECONDS = 0.1;

    private final Plan plan;
    private final double timeScale;
    private final Recording recording;
    private final long origin = System.nanoTime();
    private double sampledAt;

    Run(Incident incident, double timeScale, boolean repeat) {
        this.plan = incident.plan();
        this.timeScale = timeScale;
        this.recording = new Recording(incident, plan, timeScale, repeat);
    }

    Report report() {
        return recording.report();
    }

    @Override
    public void run() {
        State end = State.STOPPED;
        try {
            double until = 0;
            for (Step step : plan.steps()) {
                until += step.seconds() * timeScale;
                take(step, until);
            }
            end = State.FINISHED;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            plan.clients().forEach(Clients::cancelPending);
            plan.restore().run();
            recording.end(end);
        }
    }

    private void take(Step step, double until) throws InterruptedException {
        step.change().run();
        Map<Clients, Double> due = new HashMap<>();
        double now = seconds();
        do {
            Thread.sleep(TICK_MILLIS);
            double before = now;
            now = seconds();
            send(step, due, Math.min(now - before, CATCH_UP_SECONDS));
            if (now - sampledAt >= SAMPLE_SECONDS * timeScale) {
                recording.sample(step, now);
                sampledAt = now;
            }
        } while (now < until);
    }

    /** Sends the requests of this many seconds. {@code due} carries the fractions over. */
    private void send(Step step, Map<Clients, Double> due, double seconds) {
        for (Clients clients : plan.clients()) {
            Integer rate = step.rates().get(clients);
            if (rate != null) {
                Tally tally = recording.tally(step, clients);
                double requests = due.getOrDefault(clients, 1.0) + rate * seconds;
                for (int n = 0; n < (int) requests; n++) {
                    clients.send(tally);
                }
                due.put(clients, requests % 1);
            }
        }
    }

    private double seconds() {
        return (System.nanoTime() - origin) / 1e9;
    }
}
