package dev.weir.autoconfigure.routing;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.task.PoolTaskExecutor;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.AutowireCandidateResolver;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.core.MethodParameter;

/**
 * Keeps configured pools from a framework that takes whatever executor there is. Boot, for one, runs STOMP's channels and
 * JPA's start-up on the only entry of a {@code Map<String, AsyncTaskExecutor>}. Being a fallback bean does not help there.
 *
 * <p>A pool is hidden only from an injection point that can do without it, and asks for neither its name nor Weir's type.
 * The application's own classes see every pool.
 */
record PoolCandidateResolver(AutowireCandidateResolver springs) implements AutowireCandidateResolver {

    @Override
    public boolean isAutowireCandidate(BeanDefinitionHolder bean, DependencyDescriptor point) {
        return springs.isAutowireCandidate(bean, point) && !isHidden(bean.getBeanDefinition(), point);
    }

    private boolean isHidden(BeanDefinition bean, DependencyDescriptor point) {
        return bean.isFallback()
                && PoolTaskExecutor.class.isAssignableFrom(
                        bean.getResolvableType().toClass())
                && declaredType(point) != null
                && isInFramework(point)
                && !hasQualifier(point)
                && !ManagedExecutor.class.isAssignableFrom(point.getDependencyType())
                && !(isRequired(point) && declaredType(point) == point.getDependencyType());
    }

    private static boolean isInFramework(DependencyDescriptor point) {
        return Stream.<Class<?>>iterate(
                        point.getMember().getDeclaringClass(), Objects::nonNull, Class::getEnclosingClass)
                .anyMatch(owner -> owner.getName().startsWith("org.springframework.")
                        || owner.isAnnotationPresent(AutoConfiguration.class));
    }

    /** That of the collection or the provider, where the point stands for one of its elements. Null for a lookup. */
    private static @Nullable Class<?> declaredType(DependencyDescriptor point) {
        Field field = point.getField();
        MethodParameter parameter = point.getMethodParameter();
        return field != null ? field.getType() : parameter != null ? parameter.getParameterType() : null;
    }

    @Override
    public boolean isRequired(DependencyDescriptor point) {
        return springs.isRequired(point);
    }

    @Override
    public boolean hasQualifier(DependencyDescriptor point) {
        return springs.hasQualifier(point);
    }

    @Override
    public @Nullable String getSuggestedName(DependencyDescriptor point) {
        return springs.getSuggestedName(point);
    }

    @Override
    public @Nullable Object getSuggestedValue(DependencyDescriptor point) {
        return springs.getSuggestedValue(point);
    }

    @Override
    public @Nullable Object getLazyResolutionProxyIfNecessary(DependencyDescriptor point, @Nullable String beanName) {
        return springs.getLazyResolutionProxyIfNecessary(point, beanName);
    }

    @Override
    public @Nullable Class<?> getLazyResolutionProxyClass(DependencyDescriptor point, @Nullable String beanName) {
        return springs.getLazyResolutionProxyClass(point, beanName);
    }

    /** The copy is for another bean factory, which may configure it by its class. */
    @Override
    public AutowireCandidateResolver cloneIfNecessary() {
        return springs.cloneIfNecessary();
    }
}
