package dev.weir.autoconfigure;

import dev.weir.autoconfigure.properties.WeirSettings;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless {@code weir.enabled} is false. Boot's conditions match one spelling of false; Weir accepts several.
 */
final class OnWeirEnabled extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return WeirSettings.isEnabled(context.getEnvironment())
                ? ConditionOutcome.match("weir.enabled is not false")
                : ConditionOutcome.noMatch("weir.enabled is false");
    }
}
