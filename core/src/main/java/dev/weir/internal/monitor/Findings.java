package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.PoolSetting;
import dev.weir.internal.log.FailureLog;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.event.Level;

/** The findings that stand. Each is logged and announced once when it is raised, and once when it clears. */
final class Findings {

    private static final int LOGGED_TASKS = 4;
    private static final int LOGGED_FRAMES = 12;

    private final FailureLog log;
    private final Executor background;
    private final List<ListenerQueue> listeners = new CopyOnWriteArrayList<>();
    private Map<Alarm, Finding> byAlarm = Map.of();
    private volatile List<Finding> current = List.of();

    Findings(FailureLog log, Executor background) {
        this.background = background;
        this.log = log;
    }

    /** One thread at a time. A finding whose alarm is not in the list clears. */
    void update(List<Alarm> alarms, long now, long watchedSince) {
        Map<Alarm, Finding> before = byAlarm;
        Map<Alarm, Finding> after = new HashMap<>();
        List<Finding> inOrder = new ArrayList<>();
        for (Alarm alarm : alarms) {
            Finding finding = alarm.update(now, watchedSince);
            if (finding != null) {
                after.put(alarm, finding);
                inOrder.add(finding);
            }
        }
        byAlarm = after;
        current = List.copyOf(inOrder);
        before.forEach((alarm, finding) -> {
            if (!after.containsKey(alarm)) {
                log.write(Level.INFO, "no longer " + PoolSetting.spell(finding.kind()));
                tell(listener -> listener.cleared(finding));
            }
        });
        after.forEach((alarm, finding) -> {
            if (!before.containsKey(alarm)) {
                // A deadlock was logged as it happened.
                if (finding.kind() != Finding.Kind.DEADLOCK) {
                    log.write(Level.WARN, describe(finding));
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

    private void tell(Consumer<FindingListener> event) {
        listeners.forEach(listener -> listener.add(event));
    }

    void addListener(FindingListener listener) {
        listeners.add(new ListenerQueue(listener, background, log));
    }

    List<Finding> current() {
        return current;
    }

    boolean has(Finding.Kind kind) {
        return current.stream().anyMatch(finding -> finding.kind() == kind);
    }
}
