package dev.weir.internal.monitor;

import dev.weir.Finding;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The rule for raising once. A finding stays until its cause has been gone for the detector's hold. If it is raised a third
 * time in short succession even so, it stays for twice the last gap, so a cause that recurs at any interval ends up as one finding.
 */
final class Alarm {

    static final long SUCCESSION = TimeUnit.MINUTES.toNanos(10);

    private final Detector detector;
    private @Nullable Finding finding;
    private long seenAt = -SUCCESSION;
    private int timesRaised;
    private long hold;

    Alarm(Detector detector) {
        this.detector = detector;
    }

    @Nullable
    Finding update(long now, long watchedSince) {
        Finding seen = detector.check(now, watchedSince, finding);
        long gap = now - seenAt;
        if (seen != null && finding == null) {
            timesRaised = gap < SUCCESSION ? timesRaised + 1 : 1;
            hold = detector.hold() > 0 && timesRaised >= 3 ? 2 * gap : detector.hold();
        }
        if (seen != null) {
            seenAt = now;
            finding = seen;
        } else if (gap >= hold) {
            finding = null;
        }
        return finding;
    }
}
