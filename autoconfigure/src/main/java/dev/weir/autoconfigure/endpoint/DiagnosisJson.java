package dev.weir.autoconfigure.endpoint;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Diagnosis} as JSON. */
record DiagnosisJson(
        List<TaskName> taskNames,
        List<Failure> failures,
        List<Saturation> saturations,
        @Nullable Sizing sizing,
        List<Group> groups,
        List<Decision> decisions) {

    static DiagnosisJson of(Diagnosis diagnosis, Privacy privacy) {
        return new DiagnosisJson(
                diagnosis.taskNames().stream().map(TaskName::of).toList(),
                diagnosis.failures().stream()
                        .map(group -> Failure.of(group, privacy))
                        .toList(),
                diagnosis.saturations().stream().map(Saturation::of).toList(),
                Sizing.of(diagnosis.sizing(), privacy),
                diagnosis.groups().stream()
                        .map(group -> Group.of(group, privacy))
                        .toList(),
                diagnosis.decisions().stream().map(Decision::of).toList());
    }

    record Sizing(double busyThreads, double arrivalsPerSecond, double meanRunSeconds, String arithmetic) {

        static @Nullable Sizing of(Diagnosis.@Nullable Sizing sizing, Privacy privacy) {
            return sizing == null
                    ? null
                    : new Sizing(
                            sizing.busyThreads(),
                            sizing.arrivalsPerSecond(),
                            sizing.meanRunSeconds(),
                            sizing.arithmetic() + privacy.place(sizing.waitsAt()));
        }
    }

    record Decision(String time, int from, int to, String reason) {

        static Decision of(Diagnosis.Decision decision) {
            return new Decision(Json.time(decision.time()), decision.from(), decision.to(), decision.reason());
        }
    }

    /** {@code key} is left out if it is private, and also if {@code keyed} is false: those tasks have no group. */
    record Group(
            boolean keyed,
            @Nullable String key,
            String priority,
            int threads,
            int backlog,
            double meanWaitMs,
            long rejected) {

        static Group of(Diagnosis.Group group, Privacy privacy) {
            return new Group(
                    group.key() != null,
                    privacy.key(group),
                    Json.name(group.priority()),
                    group.threads(),
                    group.backlog(),
                    Json.millis(group.meanWait()),
                    group.rejected());
        }
    }

    record TaskName(String name, Map<String, Long> tasks, TimeJson waitTime, TimeJson runTime) {

        static TaskName of(Diagnosis.TaskName tasks) {
            return new TaskName(
                    tasks.name(),
                    Json.outcomes(tasks.outcomes()),
                    TimeJson.of(tasks.waitTime(), false),
                    TimeJson.of(tasks.runTime(), false));
        }
    }

    record Failure(
            String taskName,
            String exception,
            long count,
            String first,
            String last,
            @Nullable String message,
            @Nullable List<String> stack,
            Map<String, List<String>> mdc) {

        static Failure of(Diagnosis.FailureGroup group, Privacy privacy) {
            return new Failure(
                    group.taskName(),
                    group.exception(),
                    group.count(),
                    Json.time(group.first()),
                    Json.time(group.last()),
                    privacy.message(group.message()),
                    privacy.stack(group.stack()),
                    group.mdc());
        }
    }

    record Saturation(
            String start,
            @Nullable String end,
            long turnedAway,
            List<Finding.NameCount> running,
            List<Finding.NameCount> queued) {

        static Saturation of(Diagnosis.Saturation saturation) {
            Instant end = saturation.end();
            return new Saturation(
                    Json.time(saturation.start()),
                    end == null ? null : Json.time(end),
                    saturation.turnedAway(),
                    saturation.running(),
                    saturation.queued());
        }
    }
}
