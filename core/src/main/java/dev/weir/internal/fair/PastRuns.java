package dev.weir.internal.fair;

/**
 * The run times of recent flows, which outlast the flows. Without them, a group that comes in bursts would be judged by the pool's run time,
 * which is that of whoever floods it.
 *
 * <p>It goes by a flow's hash, so it keeps no key and never grows. A flow that loses its cell to another starts again.
 */
final class PastRuns {

    private static final int CELLS = 509;
    private static final int ENOUGH = Flow.MEMORY / 2;

    private final int[] hashes = new int[CELLS];
    private final byte[] counts = new byte[CELLS];
    private final float[] means = new float[CELLS];

    void record(Flow flow, long nanos) {
        int cell = cellOf(flow);
        int earlier = hashes[cell] == flow.hash ? counts[cell] : 0;
        hashes[cell] = flow.hash;
        counts[cell] = (byte) Math.min(earlier + 1, Flow.MEMORY);
        means[cell] += (nanos - means[cell]) / counts[cell];
    }

    /**
     * The run time to expect of the flow, or 0 to go by the pool's. That is measured far better, so a flow's past counts only if it was at least
     * twice as quick.
     */
    double expectedOf(Flow flow, double poolRunNanos) {
        if (flow.runsSeen >= ENOUGH) {
            return flow.meanRun;
        }
        int cell = cellOf(flow);
        return hashes[cell] == flow.hash && counts[cell] >= ENOUGH && 2 * means[cell] <= poolRunNanos ? means[cell] : 0;
    }

    private static int cellOf(Flow flow) {
        return Math.floorMod(flow.hash, CELLS);
    }
}
