package dev.weir.autoconfigure.context;

import dev.weir.autoconfigure.properties.PoolDefinition;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.core.task.TaskDecorator;

/** Chooses the {@link TaskDecorator} beans of each pool. */
final class TaskDecorators {

    private static final String BOOT_TASK_PACKAGE = "org.springframework.boot.autoconfigure.task.";

    private final ConfigurableListableBeanFactory beans;

    TaskDecorators(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** The names of the pool's decorators, outermost first. */
    List<String> namesFor(PoolDefinition pool) {
        List<String> configured = pool.taskDecorators();
        if (configured == null) {
            return byDefault(pool);
        }
        if (configured.equals(List.of("none"))) {
            return List.of();
        }
        if (configured.equals(List.of("all"))) {
            return inOrder(candidates());
        }
        for (String name : configured) {
            if (!beans.containsBean(name) || !(beans.getBean(name) instanceof TaskDecorator)) {
                List<String> others = candidates();
                throw pool.refuse(
                        "task-decorators",
                        "no TaskDecorator bean is named '" + name + "'; "
                                + (others.isEmpty() ? "declare one" : "choose from " + String.join(", ", others)));
            }
        }
        return configured;
    }

    /** An order says that a decorator was written to be one of several. Without it, it may be for one executor. */
    private List<String> byDefault(PoolDefinition pool) {
        List<String> all = candidates();
        if (all.size() > 1 && all.stream().anyMatch(name -> orderOf(name) == null)) {
            String names = String.join(", ", all);
            throw pool.refuse(
                    "task-decorators",
                    "the TaskDecorator beans " + names + " do not all have an @Order, so one"
                            + " may be meant for a single executor. List this pool's, outermost first, as in weir.pools."
                            + pool.name() + ".task-decorators=" + names + ". The key also takes all or none, and under"
                            + " weir.defaults it applies to every pool");
        }
        return inOrder(all);
    }

    private List<String> candidates() {
        return Arrays.stream(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, TaskDecorator.class))
                .filter(name -> !ScopedProxyUtils.isScopedTarget(name) && !isDefinedByBoot(name))
                .toList();
    }

    /** The bean behind {@code spring.task.execution.propagate-context}. A pool reads that key instead. */
    private boolean isDefinedByBoot(String name) {
        BeanDefinition definition = definitionOf(name);
        String factory = definition == null ? null : definition.getFactoryBeanName();
        return factory != null && factory.startsWith(BOOT_TASK_PACKAGE);
    }

    private List<String> inOrder(List<String> names) {
        return names.stream()
                .sorted(Comparator.comparing(this::orderOf, Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
    }

    /** Spring sorts beans by these, but does not tell a bean that has no order from one that has the last. */
    private @Nullable Integer orderOf(String name) {
        BeanDefinition definition = definitionOf(name);
        if (definition != null
                && definition.getAttribute(AbstractBeanDefinition.ORDER_ATTRIBUTE) instanceof Integer order) {
            return order;
        }
        Object bean = beans.getBean(name);
        if (bean instanceof Ordered ordered) {
            return ordered.getOrder();
        }
        Order annotation = beans.findAnnotationOnBean(name, Order.class);
        return annotation == null ? OrderUtils.getOrder(bean.getClass()) : Integer.valueOf(annotation.value());
    }

    private @Nullable BeanDefinition definitionOf(String name) {
        return beans.containsBeanDefinition(name) ? beans.getBeanDefinition(name) : null;
    }
}
