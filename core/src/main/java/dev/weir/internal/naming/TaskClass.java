package dev.weir.internal.naming;

import dev.weir.internal.util.Fields;
import dev.weir.internal.util.PerClass;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a class of tasks: its name, and where it holds the task that it wraps. Spring Security, Micrometer and most lambdas wrap
 * tasks. Ask first on the thread that submits one: that may tell which method made a lambda.
 *
 * @param inner the field that holds the wrapped task, if there is one
 * @param isWrapper whether that is surely what the instance is there to run, and so names it
 * @param mayHoldFuture whether that is its only {@code Runnable}, and final. A future in there ends when the instance runs.
 */
public record TaskClass(String name, @Nullable Field inner, boolean isWrapper, boolean mayHoldFuture) {

    private static final int MAX_DEPTH = 8;

    /** A task that holds a {@code Runnable} named {@code onDone} is no wrapper. A lambda's fields have no telling names. */
    private static final Pattern WRAPPED_FIELD = Pattern.compile(
            "(?i)arg\\$.+|.*(delegate|task|runnable|callable|command|wrapped|target|original|inner|actual).*|(val\\$)?[rc]");

    private static final PerClass<TaskClass> ALL = new PerClass<>(TaskClass::describe);

    // These spare the commonest wrapper and task their lookups.
    // They seldom change, and threads share them without synchronization.
    private static WeakReference<@Nullable Field> commonWrapper = new WeakReference<>(null);
    private static WeakReference<@Nullable Class<?>> commonPlain = new WeakReference<>(null);

    public static TaskClass of(Class<?> type) {
        return ALL.get(type);
    }

    /** The class that a task is named for: that of the innermost task that it wraps. The JDK's own tell nothing. */
    public static Class<?> namingClass(Object task) {
        Object layer = task;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            TaskClass type = of(layer.getClass());
            Object inner = type.isWrapper ? type.unwrap(layer) : null;
            if (inner == null || inner.getClass().getClassLoader() == null) {
                break;
            }
            layer = inner;
        }
        return layer.getClass();
    }

    /**
     * The task itself if it is a future, or else the future that it wraps, or null. Without that future, a failure would pass for a success,
     * and a drop would leave its caller waiting.
     */
    public static @Nullable Future<?> futureIn(Runnable task) {
        if (task instanceof ForkJoinTask<?> node) {
            return node;
        }
        Field field = commonWrapper.get();
        Object inner = field != null && field.getDeclaringClass() == task.getClass() ? Fields.read(field, task) : task;
        return inner == null || inner.getClass() == commonPlain.get() ? null : search(task);
    }

    private static @Nullable Future<?> search(Runnable task) {
        boolean sampled = ThreadLocalRandom.current().nextInt(1024) == 0;
        Object layer = task;
        for (int depth = 0; layer != null && depth < MAX_DEPTH; depth++) {
            if (layer instanceof Future<?> future) {
                return future;
            }
            TaskClass type = of(layer.getClass());
            if (sampled && !type.mayHoldFuture) {
                commonPlain = new WeakReference<>(layer.getClass());
            } else if (sampled && depth == 0) {
                commonWrapper = new WeakReference<>(type.inner);
            }
            layer = type.mayHoldFuture ? type.unwrap(layer) : null;
        }
        return null;
    }

    private @Nullable Object unwrap(Object task) {
        return inner == null ? null : Fields.read(inner, task);
    }

    private static TaskClass describe(Class<?> type) {
        LambdaName lambda = LambdaName.isLambda(type) ? LambdaName.of(type) : null;
        List<Field> tasks = taskFieldsOf(type);
        Field named = lambda == null || lambda.mayWrap()
                ? only(tasks, field -> WRAPPED_FIELD.matcher(field.getName()).matches())
                : null;
        Field runnable = only(tasks, field -> field.getType() == Runnable.class);
        boolean mayHoldFuture = runnable != null
                && Modifier.isFinal(runnable.getModifiers())
                && (named == null || named.equals(runnable));
        return new TaskClass(
                lambda == null ? type.getName() : lambda.name(),
                mayHoldFuture ? runnable : named,
                named != null,
                mayHoldFuture);
    }

    private static List<Field> taskFieldsOf(Class<?> type) {
        try {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field ->
                            LambdaSite.TASK_TYPES.contains(field.getType()) && !Modifier.isStatic(field.getModifiers()))
                    // A lambda that calls a supplier is doing its own work, unless it is a supplier itself.
                    .filter(field -> field.getType() != Supplier.class || Supplier.class.isAssignableFrom(type))
                    .toList();
        } catch (LinkageError fieldOfAbsentType) {
            return List.of();
        }
    }

    /** The one field that passes the test, if there is just one and it can be read. */
    private static @Nullable Field only(List<Field> fields, Predicate<Field> test) {
        List<Field> found = fields.stream().filter(test).toList();
        return found.size() == 1 && found.get(0).trySetAccessible() ? found.get(0) : null;
    }
}
