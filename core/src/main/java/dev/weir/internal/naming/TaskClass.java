package dev.weir.internal.naming;

import dev.weir.internal.util.Fields;
import dev.weir.internal.util.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a class of tasks. Ask first on the thread that submits one: that may tell which method made a lambda.
 *
 * @param wrapped where its instances hold the task that they wrap, if they do
 */
public record TaskClass(String name, @Nullable Field wrapped) {

    private static final int MAX_DEPTH = 8;

    /** A task that holds a {@code Runnable} named {@code onDone} is no wrapper. A lambda's fields have no telling names. */
    private static final Pattern WRAPPED_FIELD = Pattern.compile(
            "(?i)arg\\$.+|.*(delegate|task|runnable|callable|command|wrapped|target|original|inner|actual).*|(val\\$)?[rc]");

    private static final PerClass<TaskClass> ALL = new PerClass<>(TaskClass::describe);

    public static TaskClass of(Class<?> type) {
        return ALL.get(type);
    }

    /** The class that a task is named for: that of the innermost task that it wraps. The JDK's own tell nothing. */
    public static Class<?> namingClass(Object task) {
        Object layer = task;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            Field field = of(layer.getClass()).wrapped;
            Object inner = field == null ? null : Fields.read(field, layer);
            if (inner == null || inner.getClass().getClassLoader() == null) {
                break;
            }
            layer = inner;
        }
        return layer.getClass();
    }

    public boolean isWrapper() {
        return wrapped != null;
    }

    private static TaskClass describe(Class<?> type) {
        if (!LambdaName.isLambda(type)) {
            return new TaskClass(type.getName(), wrappedIn(type));
        }
        LambdaName lambda = LambdaName.of(type);
        return new TaskClass(lambda.name(), lambda.mayWrap() ? wrappedIn(type) : null);
    }

    private static @Nullable Field wrappedIn(Class<?> type) {
        List<Field> fields;
        try {
            fields = Arrays.stream(type.getDeclaredFields())
                    .filter(field ->
                            LambdaSite.TASK_TYPES.contains(field.getType()) && !Modifier.isStatic(field.getModifiers()))
                    .filter(field -> WRAPPED_FIELD.matcher(field.getName()).matches())
                    // A lambda that calls a supplier is doing its own work, unless it is a supplier itself.
                    .filter(field -> field.getType() != Supplier.class || Supplier.class.isAssignableFrom(type))
                    .toList();
        } catch (LinkageError fieldOfAbsentType) {
            return null;
        }
        return fields.size() == 1 && fields.get(0).trySetAccessible() ? fields.get(0) : null;
    }
}
