package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.PoolSetting;
import dev.weir.internal.task.FailureLog;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The findings that stand. Each is logged and announced once when it is raised, and once when it clears. */
final class Findings {

    private static final int LOGGED_TASKS = 4;
    private static final int LOGGED_FRAMES = 12;

    private final FailureLog log;
    private final List<FindingListener> listeners = new CopyOnWriteArrayList<>();
    private Map<Symptom, Finding> bySymptom = Map.of();
    private volatile List<Finding> standing = List.of();

    Findings(FailureLog log) {
        this.log = log;
    }

    /** One thread at a time. A finding whose symptom is not in the list clears. */
    void update(List<Symptom> symptoms, long now) {
        Map<Symptom, Finding> before = bySymptom;
        Map<Symptom, Finding> after = new HashMap<>();
        List<Finding> inOrder = new ArrayList<>();
        for (Symptom symptom : symptoms) {
            Finding finding = symptom.check(now, before.get(symptom));
            if (finding != null) {
                after.put(symptom, finding);
                inOrder.add(finding);
            }
        }
        bySymptom = after;
        standing = List.copyOf(inOrder);
        before.forEach((symptom, finding) -> {
            if (!after.containsKey(symptom)) {
                log.info("no longer " + PoolSetting.spell(finding.kind()));
                tell(listener -> listener.cleared(finding));
            }
        });
        after.forEach((symptom, finding) -> {
            if (!before.containsKey(symptom)) {
                // A deadlock was logged as it happened.
                if (finding.kind() != Finding.Kind.DEADLOCK) {
                    log.warn(describe(finding));
                }
                tell(listener -> listener.raised(finding));
            }
        });
    }

    private static String describe(Finding finding) {
        var text = new StringBuilder(
                PoolSetting.spell(finding.kind()) + ". " + finding.evidence() + " " + finding.advice());
        finding.running().stream().limit(LOGGED_TASKS).forEach(task -> {
            text.append("\n  '%s' on %s, for %s"
                    .formatted(
                            task.name(), task.thread(), Clock.format(task.age().toNanos())));
            task.stack().stream()
                    .limit(LOGGED_FRAMES)
                    .forEach(frame -> text.append("\n\tat ").append(frame));
        });
        finding.queued().stream()
                .limit(LOGGED_TASKS)
                .forEach(name -> text.append("\n  queued: " + name.count() + " of '" + name.name() + "'"));
        return text.toString();
    }

    private void tell(Consumer<FindingListener> news) {
        for (FindingListener listener : listeners) {
            try {
                news.accept(listener);
            } catch (Throwable failure) {
                log.troubleWith("a finding listener", failure);
            }
        }
    }

    void addListener(FindingListener listener) {
        listeners.add(listener);
    }

    List<Finding> standing() {
        return standing;
    }
}
