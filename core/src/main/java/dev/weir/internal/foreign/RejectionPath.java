package dev.weir.internal.foreign;

import dev.weir.internal.bytecode.ClassFile;
import dev.weir.internal.bytecode.Instruction;
import dev.weir.internal.bytecode.Instruction.Simple;
import dev.weir.internal.bytecode.MethodCode;
import dev.weir.internal.bytecode.MethodCode.CatchClause;
import dev.weir.internal.util.PerClass;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/**
 * Where a rejection goes once it is thrown. Code that catches it may retry the task or run it elsewhere, so the future has
 * to be left alone. But a timer drops what is thrown at it, and then only the pool can end the future.
 *
 * <p>Every doubt counts as a catch, which leaves the future as the JDK's pools would.
 */
final class RejectionPath {

    private static final StackWalker STACK =
            StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE));

    /** Whether a frame of this class may catch an exception and go on. */
    private static final PerClass<Predicate<StackFrame>> RECOVERS = new PerClass<>(
            type -> ClassFile.methodsOf(type).map(RejectionPath::recoveryIn).orElse(frame -> true));

    private RejectionPath() {}

    /** Whether an exception that the pool throws now would reach nobody who can deal with the task's future. */
    static boolean isLost() {
        return STACK.walk(
                frames -> isLost(frames.dropWhile(RejectionPath::isWeirs).iterator()));
    }

    private static boolean isLost(Iterator<StackFrame> frames) {
        List<StackFrame> callers = new ArrayList<>();
        String callee = "execute";
        while (frames.hasNext()) {
            StackFrame frame = frames.next();
            Class<?> type = frame.getDeclaringClass().getNestHost();
            if (type == CompletableFuture.class && callee.equals("execute") && anyOutsideTheJdk(frames)) {
                // A future is handing its task over, and deals with a rejection. Its timer has no such caller.
                return false;
            }
            if ((type.getClassLoader() == null && Future.class.isAssignableFrom(type)) || isWeirs(frame)) {
                break; // These keep the exception for a future of their own.
            }
            callers.add(frame);
            callee = frame.getMethodName();
        }
        return callers.stream().noneMatch(RejectionPath::mayRecover);
    }

    private static boolean isWeirs(StackFrame frame) {
        return frame.getClassName().startsWith("dev.weir.internal.");
    }

    private static boolean anyOutsideTheJdk(Iterator<StackFrame> frames) {
        while (frames.hasNext()) {
            if (frames.next().getDeclaringClass().getClassLoader() != null) {
                return true;
            }
        }
        return false;
    }

    /** A hidden class, such as a lambda's, only passes calls on. */
    private static boolean mayRecover(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return !type.isHidden() && RECOVERS.get(type).test(frame);
    }

    /** Goes by lines, since an agent that rewrites a method keeps those, but not the offsets of its instructions. */
    private static Predicate<StackFrame> recoveryIn(List<MethodCode> methods) {
        Map<String, Set<Integer>> coveredLines = new HashMap<>();
        for (MethodCode method : methods) {
            for (CatchClause clause : method.catchClauses()) {
                if (!alwaysThrows(method, clause)) {
                    coveredLines
                            .computeIfAbsent(method.name(), name -> new HashSet<>())
                            .addAll(method.lines().subList(clause.start(), clause.end()));
                }
            }
        }
        return frame -> {
            Set<Integer> lines = coveredLines.get(frame.getMethodName());
            return lines != null && (frame.getLineNumber() < 0 || lines.contains(frame.getLineNumber()));
        };
    }

    /**
     * Such a clause only translates the exception, as Spring's executors do, or closes a resource. One that returns, loops
     * or switches may do more.
     */
    private static boolean alwaysThrows(MethodCode method, CatchClause clause) {
        int furthestTarget = clause.handler();
        for (int i = clause.handler(); i < method.instructions().size(); i++) {
            Instruction instruction = method.instructions().get(i);
            if (instruction == Simple.THROW && i >= furthestTarget) {
                return true;
            }
            if (instruction == Simple.BRANCH) {
                int target = method.jumps().getOrDefault(i, -1);
                if (target <= i) {
                    return false;
                }
                furthestTarget = Math.max(furthestTarget, target);
            }
        }
        return false;
    }
}
