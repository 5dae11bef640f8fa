package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** A custom robot. It takes a body of 20,000 bytes, and is silenced for ten minutes after over 20 messages in one. */
record DingTalk(ChannelProperties channel) implements Service {

    private static final ChatText TEXT = new ChatText(4000, Map.of());

    private static final ErrorCodes CODES = new ErrorCodes(
            "errcode",
            Map.of(
                    -1, Result.failed("DingTalk is busy"),
                    130101, Result.failed("the robot is over its rate limit", Duration.ofMinutes(1)),
                    660026, Result.failed("the robot is over its rate limit", Duration.ofMinutes(1)),
                    410100, Result.failed("the robot is over its rate limit", Duration.ofMinutes(10)),
                    310000, Result.refused("check the secret, the clock, and the robot's keywords and IP addresses"),
                    400013, Result.refused("the group is gone"),
                    400101, Result.refused("the url's access_token does not exist"),
                    400102, Result.refused("the robot is turned off"),
                    400106, Result.refused("the robot is not in the group")));

    @Override
    public HttpRequest request(Message message, Instance from, Instant now) {
        String text = TEXT.text(message, from);
        var body = Map.of("msgtype", "text", "text", Map.of("content", text));
        return Requests.post(signedUrl(now.toEpochMilli()), Requests.json(body)).build();
    }

    @Override
    public Result judge(int status, String answer) {
        return CODES.judge(status, answer);
    }

    private URI signedUrl(long millis) {
        URI url = channel.url();
        String secret = channel.secret();
        if (secret == null) {
            return url;
        }
        String signature = Base64.getEncoder().encodeToString(Requests.hmacSha256(secret, millis + "\n" + secret));
        return URI.create(url + (url.getRawQuery() == null ? "?" : "&") + "timestamp=" + millis + "&sign="
                + URLEncoder.encode(signature, UTF_8));
    }
}
