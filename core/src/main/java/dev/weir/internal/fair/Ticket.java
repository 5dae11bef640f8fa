package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.TaskRule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A task as the {@link FairScheduler} sees it. */
class Ticket extends Chain.Link<Ticket> {

    enum State {
        /** Not yet registered, or gone. */
        OUTSIDE,
        /** It holds a slot, but waits for its key or its time. */
        DEFERRED,
        QUEUED,
        RUNNING
    }

    final GroupKey group;
    final String name;

    /** A view's priority outranks the rule for the name, which outranks an inherited one. */
    private final @Nullable Priority given;

    private final Priority inherited;

    State state = State.OUTSIDE;

    @SuppressWarnings("NullAway.Init") // Set whenever the state is not OUTSIDE.
    Flow flow;

    /** When it was queued, and then when it started. */
    long since;

    double charged;

    Ticket(Terms terms) {
        this.group = terms.group;
        this.name = terms.name;
        this.given = terms.given;
        this.inherited = Objects.requireNonNullElse(terms.inherited, Priority.NORMAL);
    }

    record Terms(
            GroupKey group,
            String name,
            @Nullable Priority given,
            @Nullable Priority inherited) {}

    final Priority priorityUnder(@Nullable TaskRule rule) {
        Priority chosen = given != null || rule == null ? given : rule.priority();
        return chosen != null ? chosen : inherited;
    }
}
