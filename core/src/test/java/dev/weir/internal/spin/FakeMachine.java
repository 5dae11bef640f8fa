package dev.weir.internal.spin;

/** Time passes only as a test says, and a yield takes as long as the test likes. */
final class FakeMachine {

    long now = 1_000_000_000;
    long nanosPerYield = 1_000;
    int yields;

    final YieldThrottle throttle = new YieldThrottle(() -> now, () -> {
        yields++;
        now += nanosPerYield;
    });
}
