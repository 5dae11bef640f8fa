package dev.weir.autoconfigure.health;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Boot's switches for a health indicator, in any spelling of a boolean. */
final class OnEnabledIndicator extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Binder binder = Binder.get(context.getEnvironment());
        boolean enabled = binder.bind("management.health.executors.enabled", Boolean.class)
                .orElseGet(() -> !Boolean.FALSE.equals(binder.bind("management.health.defaults.enabled", Boolean.class)
                        .orElse(null)));
        return new ConditionOutcome(enabled, "The health indicator 'executors' is " + (enabled ? "on" : "off"));
    }
}
