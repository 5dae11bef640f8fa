package dev.weir.autoconfigure.properties;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/**
 * One line of configuration, as it was typed. Boot's binder is not used, because it drops or merges names before
 * anything can check them.
 */
record Property(String name, String text, PropertySource<?> source) {

    /** The properties with such names, those that take precedence first. */
    static List<Property> allIn(ConfigurableEnvironment environment, Predicate<String> names) {
        List<Property> found = new ArrayList<>();
        collect(environment.getPropertySources(), names, found);
        return found;
    }

    /** The file and line, or the environment variable. */
    String origin() {
        return PropertySourceOrigin.get(source, name).toString();
    }

    boolean hasSameSourceAs(Property other) {
        return source.equals(other.source);
    }

    Property withText(String newText) {
        return new Property(name, newText, source);
    }

    private static void collect(Iterable<PropertySource<?>> sources, Predicate<String> names, List<Property> found) {
        for (PropertySource<?> source : sources) {
            if (source instanceof CompositePropertySource composite) {
                collect(composite.getPropertySources(), names, found);
            } else if (source instanceof EnumerablePropertySource<?> enumerable) {
                for (String name : enumerable.getPropertyNames()) {
                    if (names.test(name)) {
                        Object value = source.getProperty(name);
                        boolean empty = value == null || Map.of().equals(value);
                        found.add(new Property(name, empty ? "" : String.valueOf(value), source));
                    }
                }
            }
        }
    }
}
