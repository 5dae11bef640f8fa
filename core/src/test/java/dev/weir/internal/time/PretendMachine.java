package dev.weir.internal.time;

/** Time passes only as a test says, and a yield takes as long as the test likes. */
final class PretendMachine {

    long now = 1_000_000_000;
    long nanosPerYield = 1_000;
    int yields;

    final Courtesy courtesy = new Courtesy(() -> now, () -> {
        yields++;
        now += nanosPerYield;
    });
}
