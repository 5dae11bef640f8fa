package dev.weir.autoconfigure.properties;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    private static final Pattern LIST_ITEM = Pattern.compile("(?i)(.*task[-_. ]*decorators)[\\[_](\\d{1,4})[]_]?");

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

    /** The name without a list's index. */
    String path() {
        return LIST_ITEM.matcher(name.strip()).replaceFirst("$1");
    }

    private static String items(EnumerablePropertySource<?> source, String list) {
        Map<Integer, String> items = new TreeMap<>();
        for (String name : source.getPropertyNames()) {
            Matcher item = LIST_ITEM.matcher(name);
            if (item.matches() && item.group(1).equals(list)) {
                items.put(Integer.valueOf(item.group(2)), String.valueOf(source.getProperty(name)));
            }
        }
        return String.join(",", items.values());
    }

    private static void collect(Iterable<PropertySource<?>> sources, Predicate<String> names, List<Property> found) {
        for (PropertySource<?> source : sources) {
            if (source instanceof CompositePropertySource composite) {
                collect(composite.getPropertySources(), names, found);
            } else if (source instanceof EnumerablePropertySource<?> enumerable) {
                for (String name : enumerable.getPropertyNames()) {
                    Matcher item = LIST_ITEM.matcher(name);
                    if (names.test(name) && item.matches()) {
                        if (item.group(2).equals("0")) {
                            found.add(new Property(name, items(enumerable, item.group(1)), source));
                        }
                    } else if (names.test(name)) {
                        Object value = source.getProperty(name);
                        boolean empty = value == null || Map.of().equals(value);
                        found.add(new Property(name, empty ? "" : String.valueOf(value), source));
                    }
                }
            }
        }
    }
}
