package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Bindable.BindRestriction;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.origin.Origin;
import org.springframework.core.env.ConfigurableEnvironment;

/** One run of Boot's binder over the environment. It goes on after a mistake, and keeps where each value came from. */
final class Binding {

    private final Problems problems = new Problems();
    private final Map<String, Map<String, Value>> sections = new HashMap<>();
    private final Collection<PoolName> poolNames;
    private final WeirProperties properties;

    /**
     * What one key was bound to.
     *
     * @param parsed null for no limit, for a blank that takes back a default, and if the text was refused
     */
    record Value(@Nullable Object parsed, Property property, boolean refused) {}

    Binding(ConfigurableEnvironment environment) {
        var sources = new CanonicalSources(environment, problems);
        var binder = new Binder(
                sources.forBinder(),
                value -> value instanceof String text ? environment.resolveRequiredPlaceholders(text) : value);
        poolNames = sources.poolNames();
        properties = binder.bindOrCreate("weir", Bindable.of(WeirProperties.class), new Handler());
    }

    WeirProperties properties() {
        return properties;
    }

    Problems problems() {
        return problems;
    }

    Collection<PoolName> poolNames() {
        return poolNames;
    }

    /** The values directly under a heading such as {@code weir.defaults}, by key. */
    Map<String, Value> under(String heading) {
        return sections.getOrDefault(Spelling.fold(heading), Map.of());
    }

    Map<String, Value> ofPool(String name) {
        return under("weir.pools[" + name + "]");
    }

    Map<String, Value> withDefaults(String pool) {
        Map<String, Value> values = new HashMap<>(under("weir.defaults"));
        values.putAll(ofPool(pool));
        return values;
    }

    /** Reads values through {@link SettingText}, since Boot's converters guess: they take {@code 60} for 60ms. */
    private final class Handler implements BindHandler {

        /** The type of the key that is being bound. Such a key has no others under it, so one field will do. */
        private Class<?> type = Object.class;

        @Override
        @SuppressWarnings("unchecked") // onSuccess makes a T of the text.
        public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
            Class<?> declared = target.getType().toClass();
            if (declared.isRecord() || declared == Map.class) {
                return target.withBindRestrictions(BindRestriction.NO_DIRECT_PROPERTY);
            }
            if (!name.isLastElementIndexed()) {
                type = declared;
            }
            return declared == List.class ? target : (Bindable<T>) Bindable.of(Object.class);
        }

        @Override
        public @Nullable Object onSuccess(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
            if (target.hasBindRestriction(BindRestriction.NO_DIRECT_PROPERTY) || name.isLastElementIndexed()) {
                return result;
            }
            String text = result instanceof List<?> items
                    ? items.stream().map(Object::toString).collect(Collectors.joining(", "))
                    : result.toString();
            Property typed = typed(context.getConfigurationProperty());
            var property = new Property(typed.name(), text, typed.source());
            try {
                Object parsed = parse(name, text);
                keep(name, new Value(parsed, property, false));
                // A size is declared as text, for the sake of formulas.
                return type == String.class && parsed instanceof Integer ? text : parsed;
            } catch (IllegalArgumentException e) {
                return refuse(name, property, e);
            }
        }

        @Override
        public @Nullable Object onFailure(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
                throws Exception {
            if (error instanceof UnboundConfigurationPropertiesException gap) {
                problems.add(
                        typed(gap.getUnboundProperties().iterator().next()),
                        "an earlier item of this list is missing; number the items from 0");
                return null;
            }
            if (error instanceof IllegalArgumentException) {
                return refuse(name, typed(context.getConfigurationProperty()), error);
            }
            throw error;
        }

        private @Nullable Object parse(ConfigurationPropertyName name, String text) {
            String key = name.getLastElement(Form.DASHED);
            PoolSetting setting = subject(name).isEmpty() ? null : Keys.SETTINGS.get(key);
            if (setting != null) {
                return SettingText.parse(setting, text);
            }
            return SettingText.clean(text).isEmpty() && type != List.class ? null : SettingText.parse(key, type, text);
        }

        private @Nullable Object refuse(ConfigurationPropertyName name, Property property, Exception problem) {
            problems.add(property, subject(name) + problem.getMessage());
            keep(name, new Value(null, property, true));
            return null;
        }

        private void keep(ConfigurationPropertyName name, Value value) {
            sections.computeIfAbsent(Spelling.fold(name.getParent().toString()), heading -> new LinkedHashMap<>())
                    .put(name.getLastElement(Form.DASHED), value);
        }

        private static String subject(ConfigurationPropertyName name) {
            return switch (name.getElement(1, Form.DASHED)) {
                case "pools" -> "Pool '" + name.getElement(2, Form.ORIGINAL) + "': ";
                case "defaults" -> "Every pool: ";
                default -> "";
            };
        }

        private static Property typed(@Nullable ConfigurationProperty property) {
            return (Property) Objects.requireNonNull(Origin.from(property));
        }
    }
}
