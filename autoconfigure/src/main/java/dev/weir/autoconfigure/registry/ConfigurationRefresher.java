package dev.weir.autoconfigure.registry;

import dev.weir.InvalidSettingException;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.SettingText;
import dev.weir.autoconfigure.properties.WeirSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Applies a Spring Cloud refresh to the running pools. It reads everything again instead of trusting the event's keys,
 * because a placeholder or a default can change a pool whose own keys did not.
 */
public final class ConfigurationRefresher implements ApplicationListener<EnvironmentChangeEvent> {

    private static final Logger log = LoggerFactory.getLogger(ConfigurationRefresher.class);

    private final ExecutorRegistry registry;
    private final ConfigurableEnvironment environment;
    private final WeirSettings atStart;

    /** Each pool's configured settings before the first refresh. Guarded by this. */
    private final Map<String, PoolSettings> asBuilt = new HashMap<>();

    public ConfigurationRefresher(
            ExecutorRegistry registry, ConfigurableEnvironment environment, WeirSettings atStart) {
        this.registry = registry;
        this.environment = environment;
        this.atStart = atStart;
    }

    @Override
    public synchronized void onApplicationEvent(EnvironmentChangeEvent event) {
        try {
            WeirSettings now = WeirSettings.from(environment);
            registry.reconfigure(settingsOfRunningPools(now), "a configuration refresh");
            List<String> pending = changesThatNeedARestart(now);
            if (!pending.isEmpty()) {
                log.warn("These configuration changes need a restart: {}", String.join(", ", pending));
            }
        } catch (InvalidConfigurationPropertyValueException | InvalidSettingException e) {
            log.error("The configuration refresh was refused, and no pool has changed. {}", e.getMessage());
        }
    }

    /** A pool that is to become another kind keeps all its settings: the new ones were meant for that kind. */
    private Map<String, PoolSettings> settingsOfRunningPools(WeirSettings now) {
        Map<String, PoolSettings> settings = new LinkedHashMap<>();
        for (PoolDefinition running : atStart.pools()) {
            now.pool(running.name())
                    .filter(next -> next.settings().type() == running.settings().type()
                            && next.settings().threads() == running.settings().threads())
                    .filter(next -> registry.find(running.name()).isPresent())
                    .ifPresent(next -> settings.put(running.name(), withCustomizedKeys(running, next)));
        }
        return settings;
    }

    /** A key that a customizer changed keeps that value, as it would after a restart. */
    private PoolSettings withCustomizedKeys(PoolDefinition running, PoolDefinition next) {
        PoolSettings built = asBuilt.computeIfAbsent(running.name(), registry::configured);
        List<PoolSetting> customized = built.differingFrom(running.settings()).stream()
                .filter(key -> key.appliesTo(built.type(), built.threads()))
                .toList();
        for (PoolSetting key : next.settings().differingFrom(running.settings())) {
            if (customized.contains(key)) {
                log.warn(
                        "Pool '{}' keeps its {} of {}, which is set in code",
                        running.name(),
                        key.key(),
                        SettingText.format(key.valueIn(built)));
            }
        }
        return PoolSettings.of(running.name(), builder -> {
            next.applyTo(builder);
            customized.forEach(key -> builder.set(key, key.valueIn(built)));
        });
    }

    private List<String> changesThatNeedARestart(WeirSettings now) {
        List<String> changes = new ArrayList<>();
        for (PoolDefinition running : atStart.pools()) {
            String path = "weir.pools." + running.name();
            now.pool(running.name())
                    .ifPresentOrElse(
                            next -> fixedKeysThatDiffer(running, next).forEach(key -> changes.add(path + "." + key)),
                            () -> changes.add(path + " (removed)"));
        }
        now.pools().stream()
                .filter(pool -> atStart.pool(pool.name()).isEmpty())
                .forEach(pool -> changes.add("weir.pools." + pool.name() + " (new)"));
        if (!now.properties().enabled()) {
            changes.add("weir.enabled");
        }
        if (!Objects.equals(now.properties().defaultPool(), atStart.properties().defaultPool())) {
            changes.add("weir.default-pool");
        }
        if (!now.properties().shutdownTimeout().equals(atStart.properties().shutdownTimeout())) {
            changes.add("weir.shutdown-timeout");
        }
        if (!now.properties()
                .endpoint()
                .mdcKeys()
                .equals(atStart.properties().endpoint().mdcKeys())) {
            changes.add("weir.endpoint.mdc-keys");
        }
        if (now.properties().endpoint().showDetails()
                != atStart.properties().endpoint().showDetails()) {
            changes.add("weir.endpoint.show-details");
        }
        return changes;
    }

    private static List<String> fixedKeysThatDiffer(PoolDefinition running, PoolDefinition next) {
        List<String> keys = new ArrayList<>();
        for (PoolSetting key : next.settings().differingFrom(running.settings())) {
            if (!key.isLive(running.settings().type())) {
                keys.add(key.key());
            }
        }
        keys.addAll(next.otherKeysDifferingFrom(running));
        return keys;
    }
}
