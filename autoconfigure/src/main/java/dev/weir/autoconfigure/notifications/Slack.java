package dev.weir.autoconfigure.notifications;

import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** An incoming webhook. Slack advises at most 4,000 characters, and answers with a word such as {@code no_service}. */
record Slack(ChannelProperties channel) implements Service {

    private static final ChatText TEXT = new ChatText(4000, Map.of("&", "&amp;", "<", "&lt;", ">", "&gt;"));

    private static final Set<String> ERRORS = Set.of(
            "action_prohibited",
            "channel_is_archived",
            "channel_not_found",
            "invalid_payload",
            "invalid_token",
            "no_service",
            "rollup_error");

    @Override
    public HttpRequest request(Message message, Instance from, Instant now) {
        String text = TEXT.text(message, from);
        var body = Map.of("text", text, "mrkdwn", false, "unfurl_links", false, "unfurl_media", false);
        return Requests.post(channel.url(), Requests.json(body)).build();
    }

    @Override
    public Result judge(int status, String answer) {
        if (status == 200) {
            return answer.strip().equals("ok")
                    ? Result.DELIVERED
                    : Result.refused("HTTP 200 without Slack's ok; check the url and the type");
        }
        return Result.refused("HTTP " + status + (ERRORS.contains(answer) ? ", " + answer : ""));
    }
}
