package dev.weir.model;

import dev.weir.RejectionPolicy;

/** One thing done to a pool. A {@code pick} chooses among the tasks that qualify at the time, wrapping around. */
sealed interface Step {

    /** How a task comes in. */
    enum Way {
        EXECUTE,
        SUBMIT,
        SUPPLY_ASYNC,
        /** {@code CompletableFuture.supplyAsync(fn, pool)}, whose {@code cancel} never interrupts. */
        JDK_SUPPLY_ASYNC,
        /** A {@code FutureTask} given to {@code execute}, which the pool can end only by cancelling it. */
        FOREIGN_FUTURE,
        /** {@code pool.call}, from a thread of its own. To cancel one that waits is to interrupt that thread. */
        CALL
    }

    record Submit(Way way) implements Step {}

    record Finish(int pick, boolean throwing) implements Step {}

    record Cancel(int pick, boolean interrupt) implements Step {}

    record Resize(int core, int max, int capacity, RejectionPolicy policy) implements Step {}

    record Shutdown(boolean now) implements Step {}
}
