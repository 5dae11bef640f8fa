package dev.weir.internal.fair;

import dev.weir.PoolSettings;
import dev.weir.TaskRule;
import dev.weir.internal.context.Context;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Share;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out a task's group and priority. The first of these that says anything counts: its view; the settings; the task that
 * submitted or declared it; what a view gave its source.
 *
 * @param mdcKey where the group is, under {@code fair-by: mdc:<key>}
 */
record ShareRules(boolean byName, @Nullable String mdcKey, Map<String, TaskRule> tasks) {

    static final ShareRules NONE = new ShareRules(false, null, Map.of());

    private static final String MDC_PREFIX = "mdc:";

    static ShareRules of(PoolSettings settings) {
        String fairBy = settings.fairBy();
        return new ShareRules(
                fairBy.equals("task-name"),
                fairBy.startsWith(MDC_PREFIX) ? fairBy.substring(MDC_PREFIX.length()) : null,
                settings.tasks());
    }

    boolean isEmpty() {
        return !byName && mdcKey == null && tasks.isEmpty();
    }

    /** Calls the key's {@code hashCode}, so the caller should hold no lock. */
    Ticket.Terms resolve(Task task, Share given) {
        Context.Parent parent = task.context().parent();
        Share inherited = parent == null ? task.sourceShare() : parent.share().or(task.sourceShare());
        Object group = given.group() != null ? given.group() : groupFromSettings(task);
        String foundAt = given.group() == null && group != null ? mdcKey : null;
        if (group == null) {
            group = inherited.group();
        }
        return new Ticket.Terms(
                group == null ? GroupKey.NONE : new GroupKey(group, foundAt),
                task.label().name(),
                given.priority(),
                inherited.priority());
    }

    private @Nullable Object groupFromSettings(Task task) {
        Map<String, String> mdc = task.context().mdc();
        if (byName) {
            return task.label().name();
        }
        return mdcKey == null || mdc == null ? null : mdc.get(mdcKey);
    }
}
