package dev.weir.autoconfigure.web;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cglib.core.SpringNamingPolicy;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.CallbackFilter;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.NoOp;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ReflectionUtils;

/**
 * Overrides protected methods of an object that someone else has made, by copying it into a generated subclass of its class. A proxy
 * would not do, since the object calls these methods on itself.
 */
final class Subclasses {

    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

    private final Set<String> methods;
    private final Map<Class<?>, Subclass> subclasses = new ConcurrentHashMap<>();

    private record Subclass(Class<?> type, List<Field> fields) {}

    /** @param methods the names of the methods to override */
    Subclasses(String... methods) {
        this.methods = Set.of(methods);
    }

    /** The copy shares what the original's fields refer to, and takes its place. */
    Object copy(Object original, MethodInterceptor override) {
        Subclass subclass = subclasses.computeIfAbsent(original.getClass(), this::generate);
        var copy = (Factory) OBJENESIS.newInstance(subclass.type());
        for (Field field : subclass.fields()) {
            ReflectionUtils.setField(field, copy, ReflectionUtils.getField(field, original));
        }
        copy.setCallbacks(new Callback[] {NoOp.INSTANCE, override});
        return copy;
    }

    private Subclass generate(Class<?> type) {
        ReflectionUtils.doWithMethods(type, method -> {
            if (methods.contains(method.getName()) && Modifier.isFinal(method.getModifiers() | type.getModifiers())) {
                throw new IllegalStateException("To limit a pool's requests, Weir overrides " + method.getName()
                        + " of " + type.getName() + ", so neither that class nor that method can be final");
            }
        });
        var enhancer = new Enhancer() {
            /** No constructor is called, so a private one will do. */
            @Override
            @SuppressWarnings("rawtypes")
            protected void filterConstructors(Class superclass, List constructors) {}
        };
        enhancer.setSuperclass(type);
        enhancer.setNamingPolicy(SpringNamingPolicy.INSTANCE);
        enhancer.setCallbackTypes(new Class<?>[] {NoOp.class, MethodInterceptor.class});
        enhancer.setCallbackFilter(new Overridden(methods));
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(type, fields::add, field -> !Modifier.isStatic(field.getModifiers()));
        fields.forEach(ReflectionUtils::makeAccessible);
        return new Subclass(enhancer.createClass(), fields);
    }

    /** CGLIB reuses a class if the filter is equal. */
    private record Overridden(Set<String> methods) implements CallbackFilter {
        @Override
        public int accept(Method method) {
            return methods.contains(method.getName()) && !method.isBridge() ? 1 : 0;
        }
    }
}
