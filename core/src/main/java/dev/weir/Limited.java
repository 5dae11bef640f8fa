package dev.weir;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a Spring bean's method with {@link ManagedExecutor#call}: on the caller's thread, under a pool's limit. On a class or an
 * interface it covers the bean's methods, except {@code @ExceptionHandler}, {@code @InitBinder} and inherited final ones. A method's own
 * annotation takes precedence.
 *
 * <p>A call waits before its {@code @Transactional} transaction begins, and after {@code @Async} has moved it to another thread. As
 * with those annotations, a bean's calls to its own methods are not intercepted.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface Limited {

    /** {@return the pool's name, which may have placeholders} */
    String value();
}
