package dev.weir.demo.incident;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Runs one incident at a time, so that no number of clicks adds up to more load. */
@Component
class Incidents {

    private final List<Incident> all;
    private final double timeScale;
    private volatile @Nullable Run latest;
    private @Nullable Thread thread;
    private boolean closed;

    Incidents(List<Incident> all, @Value("${mall.incident-time-scale}") double timeScale) {
        if (!(timeScale >= 0.01 && timeScale <= 10)) {
            throw new InvalidConfigurationPropertyValueException(
                    "mall.incident-time-scale", timeScale, "It must be from 0.01 to 10.");
        }
        this.all = all;
        this.timeScale = timeScale;
    }

    List<Incident> all() {
        return all;
    }

    long secondsOf(Incident incident) {
        return (long) Math.ceil(incident.plan().seconds() * timeScale);
    }

    /** Stops the running incident first. */
    synchronized Report start(String name) throws InterruptedException {
        Incident incident = named(name);
        if (closed) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The shop is shutting down");
        }
        stop();
        boolean repeat =
                report().map(last -> last.incident().name().equals(name)).orElse(false);
        Run run = new Run(incident, timeScale, repeat);
        latest = run;
        // Not on a Weir pool, so that the load does not depend on what it shows.
        thread = new Thread(run, "incident");
        thread.start();
        return run.report();
    }

    /** Returns once the incident's changes are undone. */
    synchronized void stop() throws InterruptedException {
        if (thread != null) {
            thread.interrupt();
            thread.join();
        }
    }

    /** The running incident, or else the last one. */
    Optional<Report> report() {
        return Optional.ofNullable(latest).map(Run::report);
    }

    @EventListener(ContextClosedEvent.class)
    synchronized void close() throws InterruptedException {
        closed = true;
        stop();
    }

    private Incident named(String name) {
        return all.stream()
                .filter(incident -> incident.description().name().equals(name))
                .findFirst()
                .orElseThrow(() -> {
                    String names = all.stream()
                            .map(incident -> incident.description().name())
                            .collect(joining(", "));
                    return new ResponseStatusException(
                            HttpStatus.BAD_REQUEST, "There is no incident '" + name + "'. Choose from: " + names);
                });
    }
}
