package dev.weir.internal.fair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Priority;
import dev.weir.TaskRule;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import dev.weir.testing.Effort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random steps, against lists that say where each task is. */
class FairSchedulerTest {

    private static final int STEPS = 400;

    private final List<Entry> deferred = new ArrayList<>();
    private final List<Entry> queued = new ArrayList<>();
    private final List<Entry> running = new ArrayList<>();
    private FairScheduler scheduler;
    private Random random;
    private ShareRules rules;
    private long now = 1;

    @Test
    void noTaskIsLostOvertakenOrStartedPastALimit() {
        for (int seed = 0; seed < Effort.times(200); seed++) {
            random = new Random(seed);
            scheduler = new FairScheduler();
            int threads = 1 + random.nextInt(12);
            scheduler.flows.threshold.resize(threads, threads, true);
            changeRules();
            for (int step = 0; step < STEPS || queued.size() + running.size() + deferred.size() > 0; step++) {
                now += 1 + random.nextInt(50_000_000);
                take(step < STEPS ? random.nextInt(12) : 4 + random.nextInt(7), seed);
                assertThat(scheduler.queued.stream().toList()).isEqualTo(queued);
                assertThat(List.of(scheduler.running.size(), scheduler.deferred))
                        .isEqualTo(List.of(running.size(), deferred.size()));
            }
            assertThat(scheduler.flows.all()).as("idle groups, seed %d", seed).isEmpty();
            assertThat(scheduler.flows.classes)
                    .allMatch(each -> each.busy.size() + each.waitingFlows + each.newFlows() + each.running == 0);
        }
    }

    private void take(int step, int seed) {
        switch (step) {
            case 0, 1, 2, 3 -> {
                deferred.add(newEntry());
                scheduler.register(deferred.get(deferred.size() - 1), now);
            }
            case 4, 5 -> {
                if (!deferred.isEmpty()) {
                    queued.add(deferred.remove(0));
                    scheduler.enqueue(queued.get(queued.size() - 1), now, now);
                }
            }
            case 6, 7 -> poll(seed);
            case 8, 9 -> {
                if (!running.isEmpty() && !running.get(0).inCallbacks && random.nextBoolean()) {
                    scheduler.enterCallbacks(running.get(0));
                } else if (!running.isEmpty()) {
                    scheduler.finish(running.remove(random.nextInt(running.size())), now);
                }
            }
            case 10 -> {
                if (!queued.isEmpty() && random.nextInt(4) == 0) {
                    scheduler.remove(queued.remove(random.nextInt(queued.size())), now);
                }
                List.of(scheduler.flows.classes).forEach(PriorityClass::shrink);
            }
            default -> changeRules();
        }
    }

    private void poll(int seed) {
        boolean ready = scheduler.hasReady(now);
        List<Entry> belowLimits = queued.stream().filter(this::isBelowLimits).toList();
        Entry started = scheduler.poll(now);

        assertThat(started != null).as("ready, seed %d", seed).isEqualTo(ready);
        assertThat(ready || queued.isEmpty() || !running.isEmpty())
                .as("an idle pool holds nothing back, seed %d", seed)
                .isTrue();
        if (started != null) {
            assertThat(belowLimits).as("limits, seed %d", seed).contains(started);
            Entry oldest = belowLimits.stream()
                    .filter(other -> other.queue.flow == started.queue.flow)
                    .findFirst()
                    .orElseThrow();
            assertThat(started == oldest || (started.exempt && started.depth > 0))
                    .as("order, seed %d", seed)
                    .isTrue();
            queued.remove(started);
            running.add(started);
        }
    }

    private boolean isBelowLimits(Entry entry) {
        long ofName = running.stream()
                .filter(other -> other.name.equals(entry.name) && !other.inCallbacks)
                .count();
        long ofGroup = running.stream()
                .filter(other -> Objects.equals(other.group(), entry.group()))
                .count();
        Integer cap = rules.ruleOf(entry).maxActive();
        return (cap == null || ofName < cap) && (entry.group() == null || ofGroup < rules.maxPerGroup());
    }

    private void changeRules() {
        var rule = new TaskRule(random.nextBoolean() ? Priority.LOW : null, 1 + random.nextInt(3));
        int maxPerGroup = random.nextBoolean() ? ShareRules.UNLIMITED : 1 + random.nextInt(3);
        rules = new ShareRules(
                true,
                false,
                false,
                null,
                random.nextInt(4) == 0 ? Map.of() : Map.of("a", rule, "b", rule),
                maxPerGroup);
        scheduler.setRules(rules, now);
    }

    private Entry newEntry() {
        int group = random.nextInt(5);
        Priority priority =
                random.nextBoolean() ? null : List.of(Priority.values()).get(random.nextInt(3));
        var inherited = new Scope(group == 0 ? null : new GroupKey(group, null), priority, random.nextInt(3));
        return new Entry(List.of("a", "b", "c").get(random.nextInt(3)), Scope.NONE, inherited) {
            @Override
            WorkerState worker() {
                return null;
            }
        };
    }
}
