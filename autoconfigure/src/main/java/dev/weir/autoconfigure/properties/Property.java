package dev.weir.autoconfigure.properties;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.PropertySource;

/** One line of configuration, as it was typed. The binder carries it as the origin of the value. */
record Property(String name, String text, PropertySource<?> source) implements Origin {

    /** Nothing, and YAML's {@code {}}, are empty text. */
    static Property of(PropertySource<?> source, String name, @Nullable Object value) {
        return new Property(name, value == null || Map.of().equals(value) ? "" : value.toString(), source);
    }

    /** Whether the name has an environment variable's form, in which one separator serves both words and levels. */
    boolean isVariable() {
        return name.regionMatches(true, 0, "weir_", 0, "weir_".length());
    }

    boolean hasSameSourceAs(Property other) {
        return source.equals(other.source);
    }

    /** A problem's paragraph in a report. */
    String describe(String problem) {
        return "%s%n    Property: %s%n    Value: %s%n    Origin: %s"
                .formatted(problem, name, Spelling.quote(text), this);
    }

    /** The file and line, or the environment variable. */
    @Override
    public String toString() {
        return PropertySourceOrigin.get(source, name).toString();
    }
}
