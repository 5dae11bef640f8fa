package dev.weir.autoconfigure.limited;

import dev.weir.Limited;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A method of a bean's class that {@link Limited} covers.
 *
 * @param pool the annotation's value, with its placeholders
 */
record LimitedMethod(Method method, Class<?> beanClass, String pool) {

    /** By name, since the web module is optional. A full pool must not refuse the handler of its own refusal. */
    private static final List<String> MVC_CALLBACKS = List.of(
            "org.springframework.web.bind.annotation.ExceptionHandler",
            "org.springframework.web.bind.annotation.InitBinder");

    /** What a controller returns to have its work done later. */
    private static final List<String> MVC_ASYNC_RESULTS = List.of(
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.context.request.async.DeferredResult");

    static List<LimitedMethod> allOf(Class<?> beanClass) {
        Class<?> type = ClassUtils.getUserClass(beanClass);
        Method[] methods;
        try {
            methods = ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS);
        } catch (IllegalStateException missingClass) {
            return List
                    .of(); // A library's bean may have methods for an optional dependency. No proxy can be made of it.
        }
        return Stream.of(methods)
                .map(method -> of(method, type))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Null if the method is not limited. */
    static @Nullable LimitedMethod of(Method called, Class<?> beanClass) {
        // The methods of a JDK proxy, such as a repository, are final and are declared by a class with no useful name.
        Method method = Proxy.isProxyClass(beanClass)
                ? ClassUtils.getInterfaceMethodIfPossible(called, beanClass)
                : AopUtils.getMostSpecificMethod(called, beanClass);
        Limited limited = AnnotatedElementUtils.findMergedAnnotation(method, Limited.class);
        if (limited == null && isCoveredByItsClass(method)) {
            limited = AnnotatedElementUtils.findMergedAnnotation(beanClass, Limited.class);
        }
        return limited == null ? null : new LimitedMethod(method, beanClass, limited.value());
    }

    /** Refuses a method whose work would not be limited. */
    void check() {
        if (!isCalledOnTheBean(method) || Modifier.isFinal(method.getModifiers())) {
            throw refuse("a proxy cannot intercept a method that is private, static or final");
        }
        Class<?> type = method.getReturnType();
        if (Future.class.isAssignableFrom(type) ? !has(Async.class) : defersItsWork()) {
            String cause = KotlinDetector.isSuspendingFunction(method) ? "suspends" : "returns " + type.getSimpleName();
            boolean canBeAsync = type == Future.class || type == CompletableFuture.class;
            throw refuse("it " + cause + ", so its work would escape the limit. "
                    + (canBeAsync ? "Add @Async, or limit" : "Limit") + " the blocking method that does the work");
        }
    }

    IllegalStateException refuse(String reason) {
        return new IllegalStateException(
                "@Limited(\"" + pool + "\") on " + ClassUtils.getQualifiedMethodName(method) + ": " + reason);
    }

    private boolean defersItsWork() {
        Class<?> type = method.getReturnType();
        return Stream.of(CompletionStage.class, Callable.class, Flow.Publisher.class)
                        .anyMatch(later -> later.isAssignableFrom(type))
                || Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                        .anyMatch(each -> MVC_ASYNC_RESULTS.contains(each.getName()))
                || KotlinDetector.isSuspendingFunction(method)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    }

    private boolean has(Class<? extends Annotation> annotation) {
        return AnnotatedElementUtils.hasAnnotation(method, annotation)
                || AnnotatedElementUtils.hasAnnotation(beanClass, annotation);
    }

    /** A base class such as {@code JdbcDaoSupport} has final methods, which the application cannot change. */
    private static boolean isCoveredByItsClass(Method method) {
        return isCalledOnTheBean(method)
                && !ReflectionUtils.isObjectMethod(method)
                && (!Modifier.isFinal(method.getModifiers())
                        || AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Limited.class))
                && MVC_CALLBACKS.stream()
                        .noneMatch(MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY)::isPresent);
    }

    private static boolean isCalledOnTheBean(Method method) {
        return !Modifier.isPrivate(method.getModifiers()) && !Modifier.isStatic(method.getModifiers());
    }
}
