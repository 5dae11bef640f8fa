package dev.weir.internal.bytecode;

import java.util.List;
import java.util.Map;

/**
 * A method that has a body. A place in it is the index of an instruction.
 *
 * @param lines the line of each instruction, or 0 if the class file has no lines
 * @param jumps the place to which each jump may go. Switches and wide jumps are left out.
 * @param catchClauses a {@code finally} block is none
 */
public record MethodCode(
        String name,
        String descriptor,
        List<Instruction> instructions,
        List<Integer> lines,
        Map<Integer, Integer> jumps,
        List<CatchClause> catchClauses) {

    /** It covers the places from {@code start} to just before {@code end}, and begins at {@code handler}. */
    public record CatchClause(int start, int end, int handler) {}
}
