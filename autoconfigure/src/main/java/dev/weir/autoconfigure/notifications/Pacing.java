package dev.weir.autoconfigure.notifications;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * How a channel spends its time.
 *
 * @param quiet a message is due when no event has come for this long
 * @param maxGathering or when its first event has waited this long
 * @param minGap the time from one request's end to the next request, which doubles while there is more to send. It is also the longest that a new finding waits.
 * @param maxGap where the doubling stops, and how long after it was raised a finding is not new
 * @param timeout for one whole request
 * @param closeTimeout for the last messages of all channels together
 */
record Pacing(
        Duration quiet,
        Duration maxGathering,
        Duration minGap,
        Duration maxGap,
        Duration timeout,
        Duration closeTimeout) {

    /** At most 15 requests a minute, and DingTalk and WeCom, the strictest services, allow 20. */
    static final Pacing DEFAULT =
            new Pacing(ofSeconds(2), ofSeconds(10), ofSeconds(4), ofSeconds(60), ofSeconds(10), ofSeconds(2));
}
