package dev.weir.autoconfigure.notifications;

import static java.util.stream.Collectors.joining;

import dev.weir.PoolSetting;
import dev.weir.autoconfigure.properties.SettingText;
import dev.weir.autoconfigure.properties.Spelling;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Reads and checks {@code weir.notifications}. Names and keys may be spelt in all the ways that a pool's may. */
final class ChannelReader {

    /** The client or the signature sets these. */
    private static final Pattern RESERVED_HEADER = Pattern.compile(
            "(?i)connection|content-length|expect|host|transfer-encoding|upgrade|weir-timestamp|weir-signature");

    private static final String TYPES =
            Stream.of(ChannelType.values()).map(PoolSetting::spell).collect(joining(", "));

    private final Environment environment;

    /** For each key, and for each of its parts, the property that takes precedence. */
    private final Map<String, Map<String, ChannelProperty>> keys = new LinkedHashMap<>();

    /** The last spelling, which is the base file's. */
    private String name = "";

    private ChannelReader(Environment environment) {
        this.environment = environment;
    }

    /**
     * The enabled channels, by name.
     *
     * @throws InvalidChannelException at the first mistake
     */
    static Map<String, ChannelProperties> read(ConfigurableEnvironment environment) {
        Map<String, ChannelReader> readers = new TreeMap<>();
        for (ChannelProperty property : ChannelProperty.in(environment)) {
            if (ChannelKey.wordsAfterHeading(property).isEmpty()
                    && property.text().isBlank()) {
                continue;
            }
            ChannelKey key = ChannelKey.of(property);
            readers.computeIfAbsent(Spelling.fold(key.channel()), unseen -> new ChannelReader(environment))
                    .add(key, property);
        }
        Map<String, ChannelProperties> channels = new TreeMap<>();
        readers.values().stream()
                .filter(ChannelReader::isEnabled)
                .forEach(reader -> channels.put(reader.name, reader.properties()));
        return channels;
    }

    /** As in Boot, a list comes from one source, and a map is merged from all. */
    private void add(ChannelKey key, ChannelProperty property) {
        name = key.channel();
        Map<String, ChannelProperty> parts =
                keys.computeIfAbsent(key.key(), unseen -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        if (!key.key().equals("headers")
                && parts.values().stream().anyMatch(earlier -> !earlier.source().equals(property.source()))) {
            return;
        }
        ChannelProperty first = parts.computeIfAbsent(key.part(), unseen -> property);
        if (first.source().equals(property.source()) && !first.text().equals(property.text())) {
            throw property.refuse(first.name() + " sets the same key to another value");
        }
    }

    private boolean isEnabled() {
        try {
            return !Objects.equals(SettingText.parse("enabled", value("enabled")), false);
        } catch (IllegalArgumentException e) {
            throw refuse("enabled", "must be true or false");
        }
    }

    private ChannelProperties properties() {
        ChannelType type = type();
        String secret = value("secret");
        if (!secret.isEmpty() && !type.signs()) {
            throw refuse("secret", PoolSetting.spell(type) + " takes no secret: its url is the credential");
        }
        return new ChannelProperties(
                type,
                url("url", required("url", "to turn the channel off, set enabled to false")),
                secret.isEmpty() ? null : secret,
                headers(type),
                list("pools"),
                kinds(),
                dashboard(),
                true);
    }

    private ChannelType type() {
        String text = required("type", "it is one of " + TYPES);
        return Stream.of(ChannelType.values())
                .filter(type -> Spelling.same(type.name(), text))
                .findFirst()
                .orElseThrow(() -> refuse("type", "must be one of " + TYPES));
    }

    private Map<String, String> headers(ChannelType type) {
        Map<String, String> headers = new TreeMap<>();
        parts("headers").forEach((header, property) -> {
            String value = value(property);
            if (!header.matches("\\p{Alpha}[\\w.-]*") && !(header.isEmpty() && value.isEmpty())) {
                throw property.refuse(
                        "headers takes a name and a value for each header, as in Authorization: Bearer ...");
            } else if (value.isEmpty()) {
                return;
            } else if (type != ChannelType.WEBHOOK) {
                throw property.refuse("only a webhook takes headers");
            } else if (RESERVED_HEADER.matcher(header).matches()) {
                throw property.refuse("this header cannot be set");
            } else if (!value.matches("[ -~]+")) {
                throw property.refuse("a header's value must be one line of ASCII");
            }
            headers.put(header, value);
        });
        return headers;
    }

    private List<String> kinds() {
        return list("kinds").stream()
                .map(kind -> Spelling.find(Event.KINDS, kind)
                        .orElseThrow(() -> refuse("kinds", "each must be one of " + String.join(", ", Event.KINDS))))
                .toList();
    }

    private @Nullable URI dashboard() {
        String text = value("dashboard");
        URI dashboard = text.isEmpty() ? null : url("dashboard", text);
        if (dashboard != null && dashboard.toASCIIString().length() > Instance.MAX_LINK_LENGTH) {
            throw refuse("dashboard", "must be at most " + Instance.MAX_LINK_LENGTH + " characters long");
        }
        return dashboard;
    }

    private URI url(String key, String text) {
        try {
            // A fragment is never sent, and would swallow a signature that is added to the query.
            var url = new URI(text.replaceFirst("#.*", ""));
            if (!text.matches("(?i)https?://.*") || url.getHost() == null || url.getPort() > 65_535) {
                throw refuse(key, "must start with https:// or http://, and have a valid host and port");
            }
            if (url.getUserInfo() != null) {
                throw refuse(key, "must hold no user name or password, since those are not sent");
            }
            return url;
        } catch (URISyntaxException e) {
            throw refuse(key, "is no URL: " + e.getReason() + " at index " + e.getIndex());
        }
    }

    private String required(String key, String hint) {
        String value = value(key);
        if (value.isEmpty()) {
            throw refuse(key, "channel '" + name + "' has no " + key + "; " + hint);
        }
        return value;
    }

    /** A YAML list, or text with commas. A properties file passes on the brackets of {@code [a, b]}. */
    private List<String> list(String key) {
        return parts(key).values().stream()
                .flatMap(property -> Stream.of(
                        value(property).replaceFirst("^\\[(.*)]$", "$1").split(",")))
                .map(SettingText::clean)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Empty if the key is not set. */
    private String value(String key) {
        ChannelProperty property = parts(key).get("");
        return property == null ? "" : value(property);
    }

    private String value(ChannelProperty property) {
        return property.value(environment)
                .orElseThrow(() -> property.refuse("cannot fill the placeholders " + property.placeholders()));
    }

    private Map<String, ChannelProperty> parts(String key) {
        return keys.getOrDefault(key, Map.of());
    }

    /** A missing key is reported where the channel's first one is. */
    private InvalidChannelException refuse(String key, String reason) {
        return keys.getOrDefault(key, keys.values().iterator().next())
                .values()
                .iterator()
                .next()
                .refuse(reason);
    }
}
