package dev.weir.autoconfigure.notifications;

import dev.weir.autoconfigure.properties.NotificationKeys;
import dev.weir.autoconfigure.properties.SettingText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;

/** One line of configuration that is meant for a channel. Its value may be a credential, so no error quotes it. */
record ChannelProperty(String name, PropertySource<?> source) {

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.-]+)");

    /** All of them, those that take precedence first. */
    static List<ChannelProperty> in(ConfigurableEnvironment environment) {
        return environment.getPropertySources().stream()
                .flatMap(ChannelProperty::in)
                .toList();
    }

    private static Stream<ChannelProperty> in(PropertySource<?> source) {
        if (source instanceof CompositePropertySource composite) {
            return composite.getPropertySources().stream().flatMap(ChannelProperty::in);
        }
        return source instanceof EnumerablePropertySource<?> listed
                ? Stream.of(listed.getPropertyNames())
                        .filter(name -> NotificationKeys.includes(source, name))
                        .map(name -> new ChannelProperty(name, source))
                : Stream.empty();
    }

    /** In an environment variable, one separator serves both words and levels. */
    boolean isVariable() {
        return name.matches("(?i)weir_.*");
    }

    List<String> words() {
        return Stream.of(name.split(isVariable() ? "_+" : "[.\\[\\]]+"))
                .map(String::strip)
                .toList();
    }

    /** As it was typed. Nothing, and YAML's {@code {}}, are empty text. */
    String text() {
        Object value = source.getProperty(name);
        return value == null || Map.of().equals(value) ? "" : value.toString();
    }

    /** The names in the text's placeholders. */
    List<String> placeholders() {
        return PLACEHOLDER
                .matcher(text())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** The text with its placeholders filled, unless one cannot be. Spring's exception would quote the text. */
    Optional<String> value(Environment environment) {
        try {
            return Optional.of(SettingText.clean(environment.resolveRequiredPlaceholders(text())));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    InvalidChannelException refuse(String reason) {
        // Without a space after its colon, YAML takes "url:https://..." for a key, and likewise "Bearer ...".
        String key = name.replaceFirst("(?s)[:=/].*", "...").replaceFirst("(?is)(headers\\S*)\\s.*", "$1...");
        Origin origin = OriginLookup.getOrigin(source, name);
        return new InvalidChannelException("Property " + key + " is invalid: " + reason + " ("
                + (origin instanceof TextResourceOrigin ? origin : source.getName()) + ")");
    }

    @Override
    public String toString() {
        return name;
    }
}
