package dev.weir.autoconfigure.properties;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.PropertySource;

/** One line of configuration as it was typed, so that an error can point to it. */
public record Property(String name, String text, PropertySource<?> source) {

    /** Nothing, and YAML's {@code {}}, are empty text. */
    static Property of(PropertySource<?> source, String name) {
        Object value = source.getProperty(name);
        return new Property(name, value == null || Map.of().equals(value) ? "" : value.toString(), source);
    }

    /** The bean that the value names. */
    public <T> T resolve(ListableBeanFactory beans, Class<T> type) {
        String bean = SettingText.clean(text);
        if (!beans.containsBean(bean) || !type.isInstance(beans.getBean(bean))) {
            List<String> others = List.of(beans.getBeanNamesForType(type, true, false));
            throw refuse("no " + type.getName() + " bean has that name; there are " + others);
        }
        return beans.getBean(bean, type);
    }

    /** The origin is in the message for a refresh, where no failure analyzer adds it. */
    InvalidConfigurationPropertyValueException refuse(@Nullable String reason) {
        return new InvalidConfigurationPropertyValueException(
                name, Spelling.printable(text), reason + " (" + PropertySourceOrigin.get(source, name) + ")");
    }

    /** An error about the pool that this property declares, and not about its value. */
    InvalidPoolException refusePool(String pool, String reason) {
        return new InvalidPoolException(
                pool,
                reason + ". Property " + name + " declares the pool (" + PropertySourceOrigin.get(source, name) + ")");
    }

    <T extends @Nullable Object> T read(Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw refuse(e.getMessage());
        }
    }

    Property withText(String other) {
        return new Property(name, other, source);
    }

    /** Whether the name has an environment variable's form, in which one separator serves both words and levels. */
    boolean isVariable() {
        return name.matches("(?i)weir_.*");
    }
}
