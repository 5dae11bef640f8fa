package dev.weir.autoconfigure.notifications;

import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Any receiver of Weir's own JSON. It gets every event as it is, and the chat services' text beside them. */
record Webhook(ChannelProperties channel) implements Service {

    private static final ChatText TEXT = new ChatText(4000, ChatText.NO_TAGS);

    @Override
    public HttpRequest request(Message message, Instance from, Instant now) {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("id", message.id().toString());
        body.put("application", from.application());
        body.put("instance", from.address());
        body.put("text", TEXT.text(message, from));
        body.put("lost", message.lost());
        body.put(
                "events",
                message.events().stream().map(event -> fields(event, from)).toList());
        String json = Requests.json(body);
        HttpRequest.Builder request = Requests.post(channel.url(), json);
        channel.headers().forEach(request::setHeader);
        if (channel.secret() != null) {
            byte[] signature = Requests.hmacSha256(channel.secret(), now.getEpochSecond() + "." + json);
            request.header("Weir-Timestamp", Long.toString(now.getEpochSecond()));
            request.header("Weir-Signature", HexFormat.of().formatHex(signature));
        }
        return request.build();
    }

    @Override
    public Result judge(int status, String answer) {
        return status / 100 == 2 ? Result.DELIVERED : Result.refused("HTTP " + status);
    }

    private static Map<String, Object> fields(Event event, Instance from) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("time", event.time().toString());
        fields.put("pool", event.pool());
        if (event instanceof Event.OfFinding finding) {
            fields.put("event", finding.raised() ? "raised" : "cleared");
            fields.put("kind", finding.kind());
            fields.put("since", finding.since().toString());
            fields.put("evidence", finding.evidence());
            fields.put("advice", finding.advice());
        } else if (event instanceof Event.OfChange changed) {
            fields.put("event", "changed");
            fields.put("by", changed.change().who());
            fields.put(
                    "changes",
                    changed.change().differences().stream()
                            .map(change -> Map.of("key", change.key(), "from", change.from(), "to", change.to()))
                            .toList());
        }
        from.linkTo(event.pool()).ifPresent(link -> fields.put("dashboard", link));
        return fields;
    }
}
