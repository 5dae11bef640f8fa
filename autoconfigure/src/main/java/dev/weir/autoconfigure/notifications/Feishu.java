package dev.weir.autoconfigure.notifications;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A custom bot. It takes a body of 20 KB, and 100 messages a minute. */
record Feishu(ChannelProperties channel) implements Service {

    private static final ChatText TEXT = new ChatText(4000, ChatText.NO_TAGS);

    private static final ErrorCodes CODES = new ErrorCodes(
            "code",
            Map.of(
                    11232, Result.failed("the bot is over its rate limit", Duration.ofMinutes(1)),
                    19001, Result.refused("the url's token is not valid"),
                    19021, Result.refused("the signature does not match; check the secret and the clock"),
                    19022, Result.refused("this IP address is not on the bot's list"),
                    19024, Result.refused("the bot needs a keyword; add Weir to its keywords")));

    /** This code also means a malformed request, and only the answer's text tells the two apart. */
    private static final ErrorCodes TOO_MANY_REQUESTS =
            new ErrorCodes("code", Map.of(9499, Result.failed("the bot is over its rate limit")));

    /** A post, because its links and mentions are elements of their own. In a text message they are markup. */
    @Override
    public HttpRequest request(Message message, Instance from, Instant now) {
        List<String> lines = TEXT.lines(message, from);
        var text = lines.stream().skip(1).map(line -> Map.of("tag", "text", "text", line));
        var link = Summary.link(message, from).map(address -> Map.of("tag", "a", "text", address, "href", address));
        var paragraphs = Stream.concat(text, link.stream()).map(List::of).toList();
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("msg_type", "post");
        body.put("content", Map.of("post", Map.of("en_us", Map.of("title", lines.get(0), "content", paragraphs))));
        if (channel.secret() != null) {
            // The time and the secret are the key, and what is signed is empty.
            byte[] signature = Requests.hmacSha256(now.getEpochSecond() + "\n" + channel.secret(), "");
            body.put("timestamp", Long.toString(now.getEpochSecond()));
            body.put("sign", Base64.getEncoder().encodeToString(signature));
        }
        return Requests.post(channel.url(), Requests.json(body)).build();
    }

    @Override
    public Result judge(int status, String answer) {
        boolean tooMany = answer.contains("9499") && answer.matches("(?is).*too many request.*");
        return (tooMany ? TOO_MANY_REQUESTS : CODES).judge(status, answer);
    }
}
