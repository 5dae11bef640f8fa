package dev.weir.internal.worker;

/** One run of one item: the worker, and its sequence number for that run. */
public record RunId(WorkerState worker, long sequence) {

    /** What the worker runs now. If that is nothing, the id names nothing. */
    public static RunId current(WorkerState worker) {
        return new RunId(worker, worker.sequence());
    }

    /** As users see it. */
    public String text() {
        return Long.toString(worker.serial(), Character.MAX_RADIX) + "-" + Long.toString(sequence, Character.MAX_RADIX);
    }
}
