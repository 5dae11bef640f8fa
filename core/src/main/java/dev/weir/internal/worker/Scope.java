package dev.weir.internal.worker;

import dev.weir.Priority;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What work passes on to the tasks that it submits, in any pool. It is captured with the context, and is the thread's current scope
 * around a task, the completion of its future, and a stage.
 *
 * @param group null where nobody has said
 * @param priority likewise
 * @param depth how many tasks may be waiting, one for the next, for those that are submitted here
 * @param user whose work it is. Only a pool with {@code fair-by: user} makes that its group.
 * @param deadline a time of the {@link Clock}, or {@link Clock#NEVER}. A view's scope has none.
 */
public record Scope(
        @Nullable GroupKey group,
        @Nullable Priority priority,
        int depth,
        @Nullable GroupKey user,
        long deadline) {

    public static final Scope NONE = new Scope(null, null, 0);

    private static final ThreadLocal<Scope[]> CURRENT = ThreadLocal.withInitial(() -> new Scope[] {NONE});

    private static final Consumer<ThreadLocal<Scope[]>> LEAVE_DEADLINE = Scope::dropDeadline;

    /** Spares an application with no groups or deadlines the lookup. A thread needs only to see its own write. */
    private static boolean everEntered;

    public Scope(@Nullable GroupKey group, @Nullable Priority priority, int depth) {
        this(group, priority, depth, null, Clock.NEVER);
    }

    public static Scope current() {
        return everEntered ? CURRENT.get()[0] : NONE;
    }

    /** Makes this the current scope, and returns the one to enter again afterwards. That second call needs no memory. */
    public Scope enter() {
        if (!everEntered) {
            if (isNone()) {
                return NONE;
            }
            everEntered = true;
        }
        Scope[] current = CURRENT.get();
        Scope outer = current[0];
        current[0] = this;
        return outer;
    }

    /** Call before completing a future, whose JDK-made dependents may be anybody's. Whoever entered the scope restores the outer one. */
    public static void leaveDeadline() {
        if (everEntered) {
            Memory.retry(LEAVE_DEADLINE, CURRENT);
        }
    }

    private static void dropDeadline(ThreadLocal<Scope[]> current) {
        Scope[] own = current.get();
        own[0] = own[0].withDeadline(Clock.NEVER);
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isNone() {
        return this == NONE;
    }

    public Scope withUser(@Nullable GroupKey other) {
        return Objects.equals(user, other) ? this : new Scope(group, priority, depth, other, deadline);
    }

    /** This one with another deadline, which may be later or none. */
    public Scope withDeadline(long time) {
        if (time == deadline) {
            return this;
        }
        return time == Clock.NEVER && group == null && priority == null && depth == 0 && user == null
                ? NONE
                : new Scope(group, priority, depth, user, time);
    }

    /** This one, with its gaps filled from the other, unless that is another group's. */
    public Scope or(Scope other) {
        if (isNone() || other.isNone()) {
            return isNone() ? other : this;
        }
        if (group != null && other.group != null && !group.equals(other.group)) {
            return this;
        }
        return new Scope(
                group != null ? group : other.group,
                priority != null ? priority : other.priority,
                Math.max(depth, other.depth),
                user != null ? user : other.user,
                Math.min(deadline, other.deadline));
    }
}
