package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * Code that runs on the thread that passes it in. The method that takes it returns what it returns, and throws what it throws.
 *
 * @param <T> the result
 * @param <E> the checked exception, which the compiler infers; {@code RuntimeException} if there is none
 */
@FunctionalInterface
public interface ThrowingSupplier<T extends @Nullable Object, E extends Throwable> {

    /**
     * {@return the result of running the code}
     *
     * @throws E if the code does
     */
    T get() throws E;
}
