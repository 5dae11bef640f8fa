package dev.weir.internal.foreign;

import dev.weir.internal.util.Failures;
import dev.weir.internal.util.PerClass;
import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields of the JDK's completion nodes by name, with no JVM flag and no warning. JDK 24 and later hand a
 * serializable class's fields to a {@code PutField} of ours. JDK 17 to 23 no longer change, and allow a read through
 * {@code Unsafe}. Both are reached by name, since the compiler warns of them.
 */
final class CompletionFields extends ObjectOutputStream.PutField {

    private static final List<String> NAMES = List.of("dep", "src", "snd", "fn");
    private static final boolean BY_SERIALIZATION = Runtime.version().feature() >= 24;

    /** For each class of node: a writer for each class in its hierarchy, or else the offset of each name. */
    private static final PerClass<Object> LAYOUTS = new PerClass<>(type -> {
        try {
            return BY_SERIALIZATION ? writersOf(type) : Offsets.of(type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    });

    /** The node's own future. Each field is null if the node has none, or has run or been cancelled. */
    @Nullable
    CompletableFuture<?> dependent;

    @Nullable
    CompletableFuture<?> source;

    @Nullable
    CompletableFuture<?> secondSource;

    @Nullable
    Object function;

    /** Throws if this JDK is not as expected. */
    static CompletionFields of(Object node) {
        var fields = new CompletionFields();
        try {
            Object layout = LAYOUTS.get(node.getClass());
            if (layout instanceof long[] offsets) {
                fields.dependent = (CompletableFuture<?>) Offsets.read(node, offsets[0]);
                fields.source = (CompletableFuture<?>) Offsets.read(node, offsets[1]);
                fields.secondSource = (CompletableFuture<?>) Offsets.read(node, offsets[2]);
                fields.function = Offsets.read(node, offsets[3]);
            } else {
                ObjectOutputStream stream = new FieldStream(fields);
                for (MethodHandle writer : (MethodHandle[]) layout) {
                    writer.invokeExact(node, stream);
                }
            }
        } catch (Throwable failure) {
            throw Failures.rethrow(failure);
        }
        return fields;
    }

    private static MethodHandle[] writersOf(Class<?> node) throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.reflect.ReflectionFactory");
        Object factory = type.getMethod("getReflectionFactory").invoke(null);
        var writerOf = type.getMethod("defaultWriteObjectForSerialization", Class.class);
        List<MethodHandle> writers = new ArrayList<>();
        for (Class<?> owner = node; owner.getNestHost() == CompletableFuture.class; owner = owner.getSuperclass()) {
            var writer = (MethodHandle) writerOf.invoke(factory, owner);
            writers.add(writer.asType(MethodType.methodType(void.class, Object.class, ObjectOutputStream.class)));
        }
        return writers.toArray(MethodHandle[]::new);
    }

    @Override
    public void put(String name, @Nullable Object value) {
        switch (name) {
            case "dep" -> dependent = (CompletableFuture<?>) value;
            case "src" -> source = (CompletableFuture<?>) value;
            case "snd" -> secondSource = (CompletableFuture<?>) value;
            case "fn" -> function = value;
            default -> {}
        }
    }

    @Override
    public void put(String name, boolean value) {}

    @Override
    public void put(String name, byte value) {}

    @Override
    public void put(String name, char value) {}

    @Override
    public void put(String name, short value) {}

    @Override
    public void put(String name, int value) {}

    @Override
    public void put(String name, long value) {}

    @Override
    public void put(String name, float value) {}

    @Override
    public void put(String name, double value) {}

    @Override
    @SuppressWarnings("deprecation")
    public void write(ObjectOutput out) {}

    /** A stream that has nothing behind it. */
    private static final class FieldStream extends ObjectOutputStream {

        private final PutField fields;

        FieldStream(PutField fields) throws IOException {
            this.fields = fields;
        }

        @Override
        public PutField putFields() {
            return fields;
        }

        @Override
        public void writeFields() {}
    }

    /** Loaded only before JDK 24. */
    private static final class Offsets {

        private static final MethodHandle GET = unsafe("getObject", Object.class, Object.class, long.class);
        private static final MethodHandle OFFSET = unsafe("objectFieldOffset", long.class, Field.class);

        static @Nullable Object read(Object node, long offset) throws Throwable {
            return offset < 0 ? null : (Object) GET.invokeExact(node, offset);
        }

        static long[] of(Class<?> node) {
            long[] offsets = {-1, -1, -1, -1};
            for (Class<?> owner = node; owner.getNestHost() == CompletableFuture.class; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (NAMES.contains(field.getName()) && !field.getType().isPrimitive()) {
                        offsets[NAMES.indexOf(field.getName())] = offsetOf(field);
                    }
                }
            }
            return offsets;
        }

        private static long offsetOf(Field field) {
            try {
                return (long) OFFSET.invokeExact(field);
            } catch (Throwable failure) {
                throw Failures.rethrow(failure);
            }
        }

        private static MethodHandle unsafe(String method, Class<?> result, Class<?>... parameters) {
            try {
                Class<?> type = Class.forName("sun.misc.Unsafe");
                Field instance = type.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                return MethodHandles.publicLookup()
                        .findVirtual(type, method, MethodType.methodType(result, parameters))
                        .bindTo(instance.get(null));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
