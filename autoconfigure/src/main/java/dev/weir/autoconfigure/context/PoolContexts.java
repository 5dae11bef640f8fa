package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import dev.weir.PoolBuilder;
import dev.weir.autoconfigure.properties.PoolDefinition;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.task.TaskDecorator;

/** Decides what each configured pool carries from one thread to another. */
public final class PoolContexts {

    private final ListableBeanFactory beans;

    PoolContexts(ListableBeanFactory beans) {
        this.beans = beans;
    }

    public void applyTo(PoolBuilder builder, PoolDefinition pool) {
        beans.getBeanProvider(ContextPropagator.class).orderedStream().forEach(builder::contextPropagator);
        beans.getBeanProvider(TaskDecorator.class)
                .orderedStream()
                .forEach(decorator -> builder.contextPropagator(decorator::decorate));
    }
}
