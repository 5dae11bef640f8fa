package dev.weir.internal.fair;

import dev.weir.PoolSettings;
import dev.weir.Priority;
import dev.weir.TaskRule;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a pool's settings and views say about sharing.
 *
 * @param hasGroups whether the pool uses groups or priorities. If not, all its tasks are one flow, whatever they inherit.
 * @param mdcKey where the group is, under {@code fair-by: mdc:<key>}
 */
record ShareRules(
        boolean hasGroups,
        boolean byName,
        boolean byUser,
        @Nullable String mdcKey,
        Map<String, TaskRule> tasks,
        int maxPerGroup) {

    static final int UNLIMITED = Integer.MAX_VALUE;
    static final ShareRules NONE = new ShareRules(false, false, false, null, Map.of(), UNLIMITED);

    private static final String MDC_PREFIX = "mdc:";

    static ShareRules of(PoolSettings settings, boolean viewsUsed) {
        String fairBy = settings.fairBy();
        Integer maxPerGroup = settings.maxActivePerGroup();
        return new ShareRules(
                viewsUsed
                        || !fairBy.equals("none")
                        || maxPerGroup != null
                        || settings.tasks().values().stream().anyMatch(rule -> rule.priority() != null),
                fairBy.equals("task-name"),
                fairBy.equals("user"),
                fairBy.startsWith(MDC_PREFIX) ? fairBy.substring(MDC_PREFIX.length()) : null,
                settings.tasks(),
                Objects.requireNonNullElse(maxPerGroup, UNLIMITED));
    }

    boolean isEmpty() {
        return !hasGroups && tasks.isEmpty();
    }

    /** What the view says, with the group from {@code fair-by} if the view names none. */
    Scope given(Scope view, String name, @Nullable Map<String, String> mdc, Scope inherited) {
        String key = byName ? name : mdcKey == null || mdc == null ? null : mdc.get(mdcKey);
        GroupKey group = byUser ? inherited.user() : key == null ? null : new GroupKey(key, mdcKey);
        return group == null || view.group() != null ? view : new Scope(group, view.priority(), 0);
    }

    TaskRule ruleOf(Entry entry) {
        return tasks.isEmpty() ? TaskRule.NONE : tasks.getOrDefault(entry.name, TaskRule.NONE);
    }

    GroupKey groupOf(Entry entry) {
        return Objects.requireNonNullElse(hasGroups ? entry.group() : null, GroupKey.NONE);
    }

    Priority priorityOf(Entry entry) {
        return Objects.requireNonNullElse(hasGroups ? entry.priority(ruleOf(entry)) : null, Priority.NORMAL);
    }

    /** The lower of its cap and its group's limit. */
    int limitOf(Entry entry) {
        return Math.min(
                limitOf(groupOf(entry)),
                Objects.requireNonNullElse(ruleOf(entry).maxActive(), UNLIMITED));
    }

    /** How many tasks the group may run at once. */
    @SuppressWarnings("ReferenceEquality")
    int limitOf(GroupKey group) {
        return group == GroupKey.NONE ? UNLIMITED : maxPerGroup;
    }
}
