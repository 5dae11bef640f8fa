package dev.weir.internal.bytecode;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The constants of a class file, as in section 4.4 of the JVM's specification. */
final class ConstantPool {

    private final ByteBuffer file;
    private final int[] offsets;

    /** Moves the buffer past the constants. */
    ConstantPool(ByteBuffer file) throws IOException {
        this.file = file;
        this.offsets = new int[file.getChar()];
        for (int i = 1; i < offsets.length; i++) {
            int tag = file.get();
            offsets[i] = file.position();
            int length = switch (tag) {
                case 1 -> 2 + file.getChar(offsets[i]);
                case 7, 8, 16, 19, 20 -> 2;
                case 15 -> 3;
                case 3, 4, 9, 10, 11, 12, 17, 18 -> 4;
                case 5, 6 -> 8;
                default -> throw new IOException("Unknown constant " + tag);
            };
            file.position(offsets[i] + length);
            if (length == 8 && tag != 1) {
                i++; // A long or a double takes two entries.
            }
        }
    }

    String text(int index) throws IOException {
        int offset = offsets[index];
        return new DataInputStream(
                        new ByteArrayInputStream(file.array(), file.arrayOffset() + offset, file.limit() - offset))
                .readUTF();
    }

    /** The class of a reference to a method. */
    String ownerOf(int method) throws IOException {
        return text(first(first(method)));
    }

    /** Of a reference to a method, or of a dynamic call site. */
    String descriptorOf(int method) throws IOException {
        return text(second(second(method)));
    }

    int bootstrapOf(int callSite) {
        return first(callSite);
    }

    /** The method that a method handle calls. */
    int targetOf(int handle) {
        return file.getChar(offsets[handle] + 1);
    }

    String nameOf(int method) throws IOException {
        return text(first(second(method)));
    }

    private int first(int index) {
        return file.getChar(offsets[index]);
    }

    private int second(int index) {
        return file.getChar(offsets[index] + 2);
    }
}
