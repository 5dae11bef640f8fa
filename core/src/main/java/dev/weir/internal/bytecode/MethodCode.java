package dev.weir.internal.bytecode;

import java.util.List;
import java.util.Set;

/**
 * A method that has a body.
 *
 * @param lines the line of each instruction, or 0 if the class file has no lines
 * @param joins the indexes of the instructions to which another may jump
 * @param catchClauses the index of the first instruction of each. A {@code finally} block is none.
 */
public record MethodCode(
        String name,
        String descriptor,
        List<Instruction> instructions,
        List<Integer> lines,
        Set<Integer> joins,
        List<Integer> catchClauses) {}
