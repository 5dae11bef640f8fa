package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Most runs of one task name fail. The timer reads the counts, so a healthy pool needs no background thread for this. */
final class FailingDetector implements Detector {

    private final PoolView view;
    private final MainCause mainCause = new MainCause();

    /** The timer's own. */
    private final Map<String, FailureShare> shares = new HashMap<>();

    private volatile @Nullable Worst worst;

    FailingDetector(PoolView view) {
        this.view = view;
    }

    /** For the timer to call, about once a second. */
    void read(long now) {
        view.pool()
                .statistics()
                .visitResults((name, succeeded, failed) ->
                        shares.computeIfAbsent(name, key -> new FailureShare()).update(now, succeeded, failed));
        long names = shares.values().stream().filter(FailureShare::isFailing).count();
        worst = shares.entrySet().stream()
                .filter(entry -> entry.getValue().isFailing())
                .map(entry -> new Worst(
                        entry.getKey(),
                        entry.getValue().failures(),
                        entry.getValue().runs(),
                        names - 1))
                .max(Comparator.comparingDouble(Worst::failures))
                .orElse(null);
    }

    boolean isAnyFailing() {
        return worst != null;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        Worst task = worst;
        if (task == null) {
            return null;
        }
        String exception = view.pool().log().groups().stream()
                .filter(group -> group.taskName().equals(task.name))
                .findFirst()
                .map(group -> ", most recently with " + group.exception())
                .orElse("");
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.FAILING,
                mainCause.since(current, task.name, now, now),
                Math.round(task.failures) + " of the last " + Math.round(task.runs) + " runs of '" + task.name
                        + "' failed" + exception + "."
                        + (task.others > 0
                                ? " So did most runs of " + task.others
                                        + (task.others == 1 ? " other name." : " other names.")
                                : ""),
                Advice.EXPECT_EXCEPTION.text,
                List.of(),
                List.of());
    }

    @Override
    public long hold() {
        return SHORT_HOLD;
    }

    private record Worst(String name, double failures, double runs, long others) {}
}
