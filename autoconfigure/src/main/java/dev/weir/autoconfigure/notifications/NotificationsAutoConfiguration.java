package dev.weir.autoconfigure.notifications;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.properties.NotificationKeys;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Opens the channels under {@code weir.notifications}, and keeps their credentials out of the actuator. */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class NotificationsAutoConfiguration {

    @Bean
    Notifier weirNotifier(ExecutorRegistry pools, ConfigurableEnvironment environment, ObjectProvider<Pacing> given) {
        Pacing pacing = given.getIfAvailable(() -> Pacing.DEFAULT);
        List<Channel> channels = new ArrayList<>();
        ChannelReader.read(environment).forEach((name, properties) -> {
            var sender = new Sender(
                    Service.of(properties), () -> Instance.of(environment, properties.dashboard()), pacing.timeout());
            channels.add(new Channel(name, properties, sender, pacing));
        });
        return new Notifier(pools, channels, pacing.closeTimeout());
    }

    @Bean
    Credentials weirNotificationCredentials(ConfigurableEnvironment environment) {
        return new Credentials(environment);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SanitizingFunction.class)
    static final class Sanitizing {

        @Bean
        SanitizingFunction weirNotificationSanitizer(Credentials credentials) {
            return data -> credentials.areIn(data.getKey(), data.getValue()) ? data.withSanitizedValue() : data;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(EnvironmentChangeEvent.class)
    static final class Refresh {

        private static final Logger log = LoggerFactory.getLogger(NotificationsAutoConfiguration.class);

        @Bean
        ApplicationListener<EnvironmentChangeEvent> weirNotificationRefresher(Credentials credentials) {
            return event -> {
                credentials.collect();
                if (event.getKeys().stream().anyMatch(NotificationKeys::includes)) {
                    log.warn("The changes under weir.notifications need a restart");
                }
            };
        }
    }
}
