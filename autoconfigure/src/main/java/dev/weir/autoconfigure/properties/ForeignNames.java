package dev.weir.autoconfigure.properties;

import static org.springframework.core.env.StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.env.PropertySource;

/**
 * Tells a mistake from a name that only happens to begin with {@code weir}. Environment variables and system properties are
 * shared with shells, builds and platforms, which set such names as {@code WEIR_HOME} and {@code weir.version}.
 */
final class ForeignNames {

    /** What Kubernetes sets for each service. The group is the service of a named port. */
    private static final Pattern SERVICE_VARIABLE = Pattern.compile(
            "WEIR(?:_\\w+)?_(?:SERVICE_HOST|PORT(?:_\\d+_(?:TCP|UDP|SCTP)(?:_PROTO|_ADDR)?)?|(?:TCP|UDP|SCTP)_PORT)"
                    + "|(WEIR(?:_\\w+)?)_SERVICE_PORT_\\w+");

    private static final List<String> HEADINGS = List.of("pools", "defaults", "endpoint", "shutdown");

    /** The folded end of a name that has only lost its heading. */
    private static final Pattern NESTED_KEY = Pattern.compile("showdetails|mdckeys\\d*|.*tasks.+(priority|maxactive)");

    private ForeignNames() {}

    static boolean isServiceVariable(PropertySource<?> source, String name) {
        Matcher variable = SERVICE_VARIABLE.matcher(name);
        return variable.matches()
                && (variable.group(1) == null || source.containsProperty(variable.group(1) + "_SERVICE_HOST"));
    }

    /** Whether an unknown name, whose words after {@code weir} are given, is nothing like Weir's own. */
    static boolean isUnrelated(Property property, List<String> words) {
        boolean shared =
                property.isVariable() || property.source().getName().equals(SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
        String typed = String.join("-", words);
        return shared
                && !NESTED_KEY.matcher(Spelling.fold(typed)).matches()
                && PropertyPath.ROOT_KEYS.stream().noneMatch(key -> Spelling.resembles(typed, key))
                && (words.isEmpty() || !isHeading(property, words.get(0)));
    }

    /** A key of one word also ends unrelated names, as in {@code WEIR_BUILD_TYPE=release}. The value tells them apart. */
    static boolean isCoincidence(Property property, List<String> words, String poolKey) {
        if (poolKey.contains("-") || !isUnrelated(property, words)) {
            return false;
        }
        try {
            SettingText.parse(poolKey, property.text());
            return false;
        } catch (IllegalArgumentException notItsValue) {
            return true;
        }
    }

    /** The first word of a variable may as well be part of a longer name, as in {@code WEIR_ENDPOINT_URL}. */
    private static boolean isHeading(Property property, String word) {
        return property.isVariable()
                ? word.equals("pools") || word.equals("defaults")
                : HEADINGS.stream().anyMatch(heading -> Spelling.fold(word).startsWith(heading.substring(0, 4)));
    }
}
