package dev.weir.autoconfigure.properties;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** Boot's binder over the environment as it is now, with every key and pool under one name. */
public final class Binding {

    private final ConfigurableEnvironment environment;
    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final Map<String, List<PropertyPath>> mentionsByPool = new TreeMap<>();
    private final Map<String, Property> firstByName = new HashMap<>();

    /** Refuses unknown keys. No value is read yet, since a later source may fill its placeholders. */
    public Binding(ConfigurableEnvironment environment) {
        this.environment = environment;
        environment.getPropertySources().forEach(this::add);
    }

    public List<PoolName> pools() {
        return mentionsByPool.values().stream().map(PoolName::of).toList();
    }

    /** Whether the pool's bean has to be a scheduler. */
    public boolean isScheduled(PoolName pool) {
        return find(heading(pool.value()), "type")
                .or(() -> find("weir.defaults", "type"))
                .map(type -> SettingText.clean(environment.resolvePlaceholders(type.text())))
                .filter(type -> Spelling.same(type, "scheduled"))
                .isPresent();
    }

    /** Those of the keys that are set under a heading, with their placeholders filled. */
    Map<String, Property> under(String heading, List<String> keys) {
        Map<String, Property> found = new HashMap<>();
        keys.forEach(key -> find(heading, key).ifPresent(property -> found.put(key, property)));
        // A task's name is free text, so its keys cannot be asked for. The first source to have one takes precedence.
        firstByName.forEach((name, property) -> {
            if (name.startsWith(heading + ".tasks[")) {
                found.put(name.substring(heading.length() + 1), property);
            }
        });
        found.replaceAll((key, property) -> property.withText(property.read(environment::resolveRequiredPlaceholders)));
        return found;
    }

    /** The property that takes precedence. The items of a list are joined by commas. */
    private Optional<Property> find(String heading, String key) {
        var name = ConfigurationPropertyName.adapt(heading, '.').append(key);
        try {
            var bound = new Binder(sources).bind(name, Bindable.listOf(Object.class));
            Stream<Property> items = bound.orElseGet(List::of).stream().map(Property.class::cast);
            return items.reduce((all, item) -> all.withText(all.text() + ", " + item.text()));
        } catch (BindException e) {
            if (e.getCause() instanceof UnboundConfigurationPropertiesException gap
                    && gap.getUnboundProperties().iterator().next().getValue() instanceof Property item) {
                throw item.refuse("an earlier item of this list is missing");
            }
            throw e;
        }
    }

    private void add(PropertySource<?> source) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(this::add);
        } else if (source instanceof EnumerablePropertySource<?> listed) {
            Map<String, Property> renamed = new HashMap<>();
            for (String name : listed.getPropertyNames()) {
                PropertyPath.of(source, name).ifPresent(path -> add(path, renamed));
            }
            sources.add(new MapConfigurationPropertySource(renamed));
        } else if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
            sources.add(name -> spellings(name)
                    .filter(source::containsProperty)
                    .map(spelling -> new ConfigurationProperty(name, Property.of(source, spelling), null))
                    .findFirst()
                    .orElse(null));
        }
    }

    private void add(PropertyPath path, Map<String, Property> renamed) {
        if (!path.pool().isEmpty()) {
            mentionsByPool
                    .computeIfAbsent(Spelling.fold(path.pool()), pool -> new ArrayList<>())
                    .add(path);
        }
        Property property = path.property();
        String name = heading(path.pool()) + "." + path.key();
        if (!name.contains(".tasks[")) {
            renamed.putIfAbsent(name, property);
        }
        Property first = firstByName.computeIfAbsent(name, unseen -> property);
        if (first.source().equals(property.source())
                && !first.text().strip().equals(property.text().strip())) {
            throw property.refuse(first.name() + " sets the same key to another value");
        }
    }

    /** What to ask a source that cannot list its keys. */
    private Stream<String> spellings(ConfigurationPropertyName name) {
        List<PropertyPath> mentions = name.toString().startsWith("weir.pools[")
                ? mentionsByPool.get(name.getElement(2, Form.ORIGINAL))
                : null;
        return mentions == null
                ? Stream.of(name.toString())
                : PoolName.of(mentions).spellings().stream().map(pool -> "weir.pools." + pool + "." + name.subName(3));
    }

    static String heading(String pool) {
        return pool.isEmpty() ? "weir" : "weir.pools[" + Spelling.fold(pool) + "]";
    }
}
