package dev.weir.internal.bytecode;

/** One instruction of a method, with only the detail that Weir has a use for. */
public sealed interface Instruction {

    /** Pushes a reference from a local variable. */
    record Load(int variable) implements Instruction {}

    /** Pops a reference into a local variable. */
    record Store(int variable) implements Instruction {}

    /** Calls a method. The owner is an internal name, as in {@code java/lang/Runnable}. */
    record Call(String owner, String descriptor) implements Instruction {}

    /**
     * Makes a lambda or a method reference.
     *
     * @param descriptor what it captures, and then its interface
     * @param body the name of the method that it calls
     */
    record Lambda(String descriptor, String body) implements Instruction {}

    enum Simple implements Instruction {
        /** Pops a value into a field or an array, or discards it. */
        POP,
        THROW,
        /** Jumps or returns. */
        BRANCH,
        OTHER
    }
}
