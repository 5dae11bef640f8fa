package dev.weir.autoconfigure.notifications;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A group robot. It takes 2,048 bytes of text, and 20 messages a minute. */
record WeCom(ChannelProperties channel) implements Service {

    private static final ChatText TEXT = new ChatText(2048, ChatText.NO_TAGS);

    private static final ErrorCodes CODES = new ErrorCodes(
            "errcode",
            Map.of(
                    -1, Result.failed("WeCom is busy"),
                    45009, Result.failed("the robot is over its rate limit", Duration.ofMinutes(1)),
                    45033, Result.failed("too many requests are in progress"),
                    93000, Result.refused("the url's key is not valid")));

    @Override
    public HttpRequest request(Message message, Instance from, Instant now) {
        String text = TEXT.text(message, from);
        var body = Map.of("msgtype", "text", "text", Map.of("content", text));
        return Requests.post(channel.url(), Requests.json(body)).build();
    }

    @Override
    public Result judge(int status, String answer) {
        return CODES.judge(status, answer);
    }
}
