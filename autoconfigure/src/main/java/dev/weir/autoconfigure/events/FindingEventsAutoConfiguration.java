package dev.weir.autoconfigure.events;

import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;

/** Publishes a {@link FindingEvent} for each finding of each pool. */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class FindingEventsAutoConfiguration {

    /** This kind of bean is never lazy, and is called once the application's listeners are in place. */
    @Bean
    SmartInitializingSingleton weirFindingEvents(ExecutorRegistry pools, ApplicationEventPublisher events) {
        return () -> pools.onPool(pool -> pool.addFindingListener(new Publisher(events)));
    }

    private record Publisher(ApplicationEventPublisher events) implements FindingListener {

        @Override
        public void raised(Finding finding) {
            events.publishEvent(new FindingEvent.Raised(finding));
        }

        @Override
        public void cleared(Finding finding) {
            events.publishEvent(new FindingEvent.Cleared(finding));
        }
    }
}
