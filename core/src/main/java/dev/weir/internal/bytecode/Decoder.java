package dev.weir.internal.bytecode;

import dev.weir.internal.bytecode.Instruction.Simple;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Splits a method's code into instructions, as in chapter 6 of the JVM's specification. */
final class Decoder {

    /** The length of each instruction by its opcode, or 0 if it varies. */
    private static final String LENGTHS = "1111111111111111232332222211111111111111111111111111112222211111"
            + "1111111111111111111111111111111111111111111111111111111111111111"
            + "1111311111111111111111111333333333333333320011111133333335532311"
            + "3311043355";

    private static final int ALOAD = 25;
    private static final int ALOAD_0 = 42;
    private static final int ASTORE = 58;
    private static final int ASTORE_0 = 75;
    private static final int AASTORE = 83;
    private static final int POP = 87;
    private static final int IINC = 132;
    private static final int IFEQ = 153;
    private static final int GOTO = 167;
    private static final int TABLESWITCH = 170;
    private static final int LOOKUPSWITCH = 171;
    private static final int RETURN = 177;
    private static final int PUTSTATIC = 179;
    private static final int PUTFIELD = 181;
    private static final int INVOKEVIRTUAL = 182;
    private static final int INVOKEINTERFACE = 185;
    private static final int INVOKEDYNAMIC = 186;
    private static final int ATHROW = 191;
    private static final int WIDE = 196;
    private static final int IFNULL = 198;
    private static final int IFNONNULL = 199;

    private Decoder() {}

    /** The instructions by their offsets. */
    static NavigableMap<Integer, Instruction> decode(
            ByteBuffer code, ConstantPool constants, Map<Integer, String> lambdaBodies) throws IOException {
        NavigableMap<Integer, Instruction> instructions = new TreeMap<>();
        for (int at = 0; at < code.limit(); at += lengthAt(code, at)) {
            int opcode = byteAt(code, at);
            Instruction instruction;
            if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
                int method = code.getChar(at + 1);
                instruction = new Instruction.Call(constants.ownerOf(method), constants.descriptorOf(method));
            } else if (opcode == INVOKEDYNAMIC) {
                int site = code.getChar(at + 1);
                String body = lambdaBodies.get(constants.bootstrapOf(site));
                instruction = body == null
                        ? new Instruction.Call("", constants.descriptorOf(site))
                        : new Instruction.Lambda(constants.descriptorOf(site), body);
            } else {
                instruction = withoutConstants(code, at);
            }
            instructions.put(at, instruction);
        }
        return instructions;
    }

    /** The offset to which this instruction may jump, or -1. Only a jump that is neither wide nor a switch is known. */
    static int targetAt(ByteBuffer code, int at) {
        int opcode = byteAt(code, at);
        boolean jumps = (opcode >= IFEQ && opcode <= GOTO) || opcode == IFNULL || opcode == IFNONNULL;
        return jumps ? at + code.getShort(at + 1) : -1;
    }

    private static Instruction withoutConstants(ByteBuffer code, int at) {
        int opcode = byteAt(code, at);
        return switch (opcode) {
            case ALOAD -> new Instruction.Load(byteAt(code, at + 1));
            case ALOAD_0, ALOAD_0 + 1, ALOAD_0 + 2, ALOAD_0 + 3 -> new Instruction.Load(opcode - ALOAD_0);
            case ASTORE -> new Instruction.Store(byteAt(code, at + 1));
            case ASTORE_0, ASTORE_0 + 1, ASTORE_0 + 2, ASTORE_0 + 3 -> new Instruction.Store(opcode - ASTORE_0);
            case AASTORE, POP, PUTSTATIC, PUTFIELD -> Simple.POP;
            case ATHROW -> Simple.THROW;
            default -> (opcode >= IFEQ && opcode <= RETURN) || opcode >= IFNULL ? Simple.BRANCH : Simple.OTHER;
        };
    }

    private static int lengthAt(ByteBuffer code, int at) {
        int table = (at + 4) & ~3; // A switch's operands are aligned.
        return switch (byteAt(code, at)) {
            case TABLESWITCH -> table - at + 12 + 4 * (code.getInt(table + 8) - code.getInt(table + 4) + 1);
            case LOOKUPSWITCH -> table - at + 8 + 8 * code.getInt(table + 4);
            case WIDE -> byteAt(code, at + 1) == IINC ? 6 : 4;
            default -> LENGTHS.charAt(byteAt(code, at)) - '0';
        };
    }

    private static int byteAt(ByteBuffer code, int at) {
        return Byte.toUnsignedInt(code.get(at));
    }
}
