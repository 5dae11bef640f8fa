package dev.weir.autoconfigure.notifications;

import dev.weir.autoconfigure.properties.Spelling;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code weir.notifications.<name>}. This is no bean, so the {@code configprops} endpoint never sees it.
 *
 * @param type Service to post to.
 * @param url Address to post to, with its token.
 * @param secret Key that signs each request, for dingtalk, feishu and webhook.
 * @param headers Headers of each request, for webhook.
 * @param pools Pools to report on. By default, all.
 * @param kinds Kinds of finding to report, and "changed" for changes of settings. By default, all.
 * @param dashboard Address at which people reach this instance's dashboard. Messages link to it.
 * @param enabled Whether the channel is used.
 */
public record ChannelProperties(
        ChannelType type,
        URI url,
        @Nullable String secret,
        Map<String, String> headers,
        List<String> pools,
        List<String> kinds,
        @Nullable URI dashboard,
        boolean enabled) {

    boolean selects(Event event) {
        return includes(pools, event.pool()) && includes(kinds, event.kind());
    }

    private static boolean includes(List<String> chosen, String name) {
        return chosen.isEmpty() || Spelling.find(chosen, name).isPresent();
    }

    @Override
    public String toString() {
        return "ChannelProperties[type=" + type + "]";
    }
}
