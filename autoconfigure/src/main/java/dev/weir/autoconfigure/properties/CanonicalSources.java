package dev.weir.autoconfigure.properties;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** The environment's property sources as the binder should see them: every key and pool under its one name. */
final class CanonicalSources {

    private final List<PropertySource<?>> sources = new ArrayList<>();
    private final Map<Property, PropertyPath> paths = new LinkedHashMap<>();
    private final Map<String, PoolName> pools = new TreeMap<>();
    private final Problems problems;

    private record Listed(Map<ConfigurationPropertyName, Property> properties)
            implements IterableConfigurationPropertySource {

        @Override
        public Stream<ConfigurationPropertyName> stream() {
            return properties.keySet().stream();
        }

        @Override
        public @Nullable ConfigurationProperty getConfigurationProperty(ConfigurationPropertyName name) {
            Property property = properties.get(name);
            return property == null ? null : new ConfigurationProperty(name, property.text(), property);
        }
    }

    CanonicalSources(ConfigurableEnvironment environment, Problems problems) {
        this.problems = problems;
        environment.getPropertySources().forEach(this::add);
    }

    Collection<PoolName> poolNames() {
        return pools.values();
    }

    /** Those that take precedence come first. */
    List<ConfigurationPropertySource> forBinder() {
        return sources.stream()
                .map(source -> source instanceof EnumerablePropertySource ? listed(source) : unlisted(source))
                .toList();
    }

    private void add(PropertySource<?> source) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(this::add);
        } else if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
            sources.add(source);
            if (source instanceof EnumerablePropertySource<?> listed) {
                Stream.of(listed.getPropertyNames())
                        .filter(PropertyPath::mayBeOurs)
                        .forEach(name -> add(Property.of(source, name, source.getProperty(name))));
            }
        }
    }

    private void add(Property property) {
        try {
            PropertyPath.of(property).ifPresent(path -> {
                paths.put(property, path);
                if (path.pool() != null) {
                    poolName(path.pool()).add(path.pool(), property, problems);
                }
            });
        } catch (IllegalArgumentException e) {
            problems.add(property, e.getMessage());
        }
    }

    private PoolName poolName(String spelling) {
        return pools.computeIfAbsent(Spelling.fold(spelling), folded -> new PoolName());
    }

    private ConfigurationPropertySource listed(PropertySource<?> source) {
        Map<ConfigurationPropertyName, Property> properties = new LinkedHashMap<>();
        paths.forEach((property, path) -> {
            if (property.source().equals(source)) {
                String prefix = path.pool() == null
                        ? "weir"
                        : "weir.pools[" + poolName(path.pool()).chosen() + "]";
                Property other =
                        properties.putIfAbsent(ConfigurationPropertyName.adapt(prefix + path.rest(), '.'), property);
                if (other != null
                        && !other.text().strip().equals(property.text().strip())) {
                    problems.add(
                            property,
                            path.rest().substring(1) + " is also set by " + other.name() + ", to "
                                    + Spelling.quote(other.text()) + "; remove one");
                }
            }
        });
        return new Listed(properties);
    }

    /** A source that cannot list its keys is asked for each one, with the pool's name as declared and with hyphens. */
    private static ConfigurationPropertySource unlisted(PropertySource<?> source) {
        return name -> {
            String declared = name.toString().replaceFirst("^weir\\.pools\\[(.*?)]", "weir.pools.$1");
            for (String spelling : Stream.of(declared, Spelling.hyphenated(declared))
                    .distinct()
                    .toList()) {
                Object value = source.getProperty(spelling);
                if (value != null) {
                    Property property = Property.of(source, spelling, value);
                    return new ConfigurationProperty(name, property.text(), property);
                }
            }
            return null;
        };
    }
}
