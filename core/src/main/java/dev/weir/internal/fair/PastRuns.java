package dev.weir.internal.fair;

/**
 * The run times of recent flows, which outlast the flows. Without them, a group that comes in bursts would be judged by the pool's run time,
 * which is that of whoever floods it.
 *
 * <p>It goes by a flow's hash, so it keeps no key and never grows. A flow that loses its cell to another starts again.
 */
final class PastRuns {

    private static final int CELLS = 509;

    private final int[] hashes = new int[CELLS];
    private final byte[] counts = new byte[CELLS];
    private final float[] means = new float[CELLS];

    void record(int hash, long nanos) {
        int cell = cellOf(hash);
        int earlier = hashes[cell] == hash ? counts[cell] : 0;
        hashes[cell] = hash;
        counts[cell] = (byte) Math.min(earlier + 1, Flow.MEMORY);
        means[cell] += (nanos - means[cell]) / counts[cell];
    }

    /** The flow's mean if that was at least twice as quick as the pool's, which is measured far better. Or else 0. */
    double ifQuicker(int hash, double poolRunNanos) {
        int cell = cellOf(hash);
        return hashes[cell] == hash && counts[cell] >= Flow.ENOUGH_RUNS && 2 * means[cell] <= poolRunNanos
                ? means[cell]
                : 0;
    }

    private static int cellOf(int hash) {
        return Math.floorMod(hash, CELLS);
    }
}
