package dev.weir.autoconfigure.events;

import dev.weir.Finding;

/**
 * Published when a pool's finding is raised, and again when it clears. Listeners are called one at a time, on a thread
 * that runs no task.
 *
 * <pre>{@code
 * @EventListener
 * void page(FindingEvent.Raised event) { ... }
 * }</pre>
 */
public sealed interface FindingEvent {

    Finding finding();

    /** Something has gone wrong with a pool. */
    record Raised(Finding finding) implements FindingEvent {}

    /** The cause is gone. */
    record Cleared(Finding finding) implements FindingEvent {}
}
