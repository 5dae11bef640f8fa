package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * What the settings say about one task name.
 *
 * @param priority the priority of its tasks, unless a view gives one; or null
 * @param maxActive the most threads that its tasks hold at once, or null
 */
public record TaskRule(
        @Nullable Priority priority, @Nullable Integer maxActive) {

    /** Says nothing. */
    public static final TaskRule NONE = new TaskRule(null, null);
}
