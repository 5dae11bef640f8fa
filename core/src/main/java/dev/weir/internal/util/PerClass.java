package dev.weir.internal.util;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value for each class, computed once. It keeps neither the class's loader alive nor Weir's. A {@code ClassValue} alone would
 * keep Weir's through the classes that outlive it: the JDK's, and those of a server that Weir is deployed in.
 */
public final class PerClass<T extends @Nullable Object> extends ClassValue<T> {

    private static final @Nullable ClassLoader OWN = PerClass.class.getClassLoader();

    private final Function<Class<?>, T> compute;
    private final Map<Class<?>, T> ofLastingClasses = new ConcurrentHashMap<>();

    public PerClass(Function<Class<?>, T> compute) {
        this.compute = compute;
    }

    @Override
    public T get(Class<?> type) {
        if (!outlivesWeir(type.getClassLoader())) {
            return super.get(type);
        }
        T known = ofLastingClasses.get(type);
        return known != null ? known : ofLastingClasses.computeIfAbsent(type, compute);
    }

    private static boolean outlivesWeir(@Nullable ClassLoader loader) {
        if (loader == null || loader == OWN) {
            return loader == null;
        }
        ClassLoader ancestor = OWN;
        while (ancestor != null && ancestor != loader) {
            ancestor = ancestor.getParent();
        }
        return ancestor != null;
    }

    @Override
    protected T computeValue(Class<?> type) {
        return compute.apply(type);
    }
}
