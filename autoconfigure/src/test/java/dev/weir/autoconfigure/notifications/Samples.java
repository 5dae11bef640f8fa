package dev.weir.autoconfigure.notifications;

import dev.weir.Finding;
import dev.weir.autoconfigure.registry.SettingsChange;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Events and messages to send. */
final class Samples {

    static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    static final Instance SHOP = new Instance("shop", "shop-1:8080", null);

    private Samples() {}

    static Event raised(String pool, String evidence) {
        return new Event.OfFinding(NOON, pool, true, Finding.Kind.SATURATED, NOON, evidence, "Raise max-size.");
    }

    static Event raised(String pool) {
        return raised(pool, "The pool is full.");
    }

    static Event stalled(String pool) {
        return new Event.OfFinding(NOON, pool, true, Finding.Kind.STALLED, NOON, "No task ends.", "See the stacks.");
    }

    static ChannelProperties channel(ChannelType type, URI url, String secret) {
        return new ChannelProperties(type, url, secret, Map.of(), List.of(), List.of(), null, true);
    }

    static Event cleared(String pool) {
        return new Event.OfFinding(
                NOON.plusSeconds(90),
                pool,
                false,
                Finding.Kind.SATURATED,
                NOON,
                "The pool is full.",
                "Raise max-size.");
    }

    static Event changed(String pool, String who) {
        var difference = new SettingsChange.Difference("max-size", "8", "32");
        return new Event.OfChange(NOON, new SettingsChange(pool, who, List.of(difference)));
    }

    static Message message(Event... events) {
        return new Message(UUID.randomUUID(), List.of(events), 0);
    }
}
