package dev.weir.internal.bytecode;

import dev.weir.internal.bytecode.MethodCode.CatchClause;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** Reads the methods of a class file, as in chapter 4 of the JVM's specification. */
public final class ClassFile {

    private final ByteBuffer file;
    private final ConstantPool constants;

    private ClassFile(byte[] bytes) throws IOException {
        file = ByteBuffer.wrap(bytes).position(8); // Past the magic number and the version.
        constants = new ConstantPool(file);
    }

    /** Empty if the class has no file, as a generated one, or if that cannot be read. */
    public static Optional<List<MethodCode>> methodsOf(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in == null ? Optional.empty() : Optional.of(new ClassFile(in.readAllBytes()).methods());
        } catch (IOException | RuntimeException unreadable) {
            return Optional.empty();
        }
    }

    private List<MethodCode> methods() throws IOException {
        skip(file, 6); // The flags, the class and its superclass.
        skip(file, 2 * file.getChar()); // The interfaces.
        members(); // The fields.
        List<Member> members = members();
        Map<Integer, String> lambdaBodies = lambdaBodies(attributes(file));
        List<MethodCode> methods = new ArrayList<>();
        for (Member member : members) {
            ByteBuffer code = member.attributes.get("Code");
            if (code != null) {
                methods.add(method(member, code, lambdaBodies));
            }
        }
        return methods;
    }

    private List<Member> members() throws IOException {
        List<Member> members = new ArrayList<>();
        for (int left = file.getChar(); left > 0; left--) {
            skip(file, 2); // The flags.
            members.add(new Member(constants.text(file.getChar()), constants.text(file.getChar()), attributes(file)));
        }
        return members;
    }

    private Map<String, ByteBuffer> attributes(ByteBuffer in) throws IOException {
        Map<String, ByteBuffer> attributes = new HashMap<>();
        for (int left = in.getChar(); left > 0; left--) {
            attributes.put(constants.text(in.getChar()), take(in, in.getInt()));
        }
        return attributes;
    }

    /** By the index of the bootstrap method. A lambda's body is the second argument of that. */
    private Map<Integer, String> lambdaBodies(Map<String, ByteBuffer> attributes) throws IOException {
        Map<Integer, String> bodies = new HashMap<>();
        ByteBuffer in = attributes.getOrDefault("BootstrapMethods", ByteBuffer.allocate(2));
        for (int i = 0, count = in.getChar(); i < count; i++) {
            String factory = constants.ownerOf(constants.targetOf(in.getChar()));
            ByteBuffer arguments = take(in, 2 * in.getChar());
            if (factory.equals("java/lang/invoke/LambdaMetafactory")) {
                bodies.put(i, constants.nameOf(constants.targetOf(arguments.getChar(2))));
            }
        }
        return bodies;
    }

    private MethodCode method(Member member, ByteBuffer in, Map<Integer, String> lambdaBodies) throws IOException {
        skip(in, 4); // The sizes of the stack and of the variables.
        ByteBuffer bytes = take(in, in.getInt());
        NavigableMap<Integer, Instruction> code = Decoder.decode(bytes, constants, lambdaBodies);
        List<Integer> offsets = List.copyOf(code.keySet());
        IntUnaryOperator place =
                offset -> offset == bytes.limit() ? offsets.size() : Collections.binarySearch(offsets, offset);
        Map<Integer, Integer> jumps = new HashMap<>();
        for (int i = 0; i < offsets.size(); i++) {
            int target = Decoder.targetAt(bytes, offsets.get(i));
            if (target >= 0) {
                jumps.put(i, place.applyAsInt(target));
            }
        }
        List<CatchClause> catchClauses = new ArrayList<>();
        for (int left = in.getChar(); left > 0; left--) {
            var clause = new CatchClause(
                    place.applyAsInt(in.getChar()), place.applyAsInt(in.getChar()), place.applyAsInt(in.getChar()));
            if (in.getChar() != 0) {
                catchClauses.add(clause);
            }
        }
        NavigableMap<Integer, Integer> lineStarts = new TreeMap<>(Map.of(0, 0));
        ByteBuffer table = attributes(in).getOrDefault("LineNumberTable", ByteBuffer.allocate(2));
        for (int left = table.getChar(); left > 0; left--) {
            lineStarts.put((int) table.getChar(), (int) table.getChar());
        }
        List<Integer> lines = offsets.stream()
                .map(offset -> lineStarts.floorEntry(offset).getValue())
                .toList();
        return new MethodCode(member.name, member.descriptor, List.copyOf(code.values()), lines, jumps, catchClauses);
    }

    private static ByteBuffer take(ByteBuffer in, int length) {
        ByteBuffer part = in.slice(in.position(), length);
        skip(in, length);
        return part;
    }

    private static void skip(ByteBuffer in, int length) {
        in.position(in.position() + length);
    }

    private record Member(String name, String descriptor, Map<String, ByteBuffer> attributes) {}
}
