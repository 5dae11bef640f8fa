package dev.weir.internal.naming;

import dev.weir.internal.bytecode.ClassFile;
import dev.weir.internal.bytecode.Instruction;
import dev.weir.internal.bytecode.Instruction.Simple;
import dev.weir.internal.bytecode.MethodCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/**
 * A place in a class that makes a lambda or a method reference.
 *
 * @param descriptor what it captures, and then its interface
 * @param body the name of the method that it calls
 * @param method the name of the method that holds this place, which may be another lambda's body
 * @param passedOnLines the lines of that method which are sure to pass the lambda to a call
 * @param inDecorator whether that method returns a task or submits it for others, unlike one that is given a callback
 */
record LambdaSite(String descriptor, String body, String method, Set<Integer> passedOnLines, boolean inDecorator) {

    static final Set<Class<?>> TASK_TYPES = Set.of(Runnable.class, Callable.class, Supplier.class);

    static List<LambdaSite> allIn(Class<?> host) {
        List<LambdaSite> sites = new ArrayList<>();
        for (MethodCode method : ClassFile.methodsOf(host).orElse(List.of())) {
            for (int i = 0; i < method.instructions().size(); i++) {
                if (method.instructions().get(i) instanceof Instruction.Lambda lambda) {
                    Set<Integer> lines = linesThatPassOn(method, i, resultOf(lambda.descriptor()));
                    sites.add(new LambdaSite(
                            lambda.descriptor(), lambda.body(), method.name(), lines, decorates(method)));
                }
            }
        }
        return sites;
    }

    /** Follows the value over the stack and through one variable, until it might be mixed up with another. */
    private static Set<Integer> linesThatPassOn(MethodCode method, int site, String type) {
        Set<Integer> lines = new HashSet<>();
        boolean onStack = true;
        int variable = -1;
        for (int i = site + 1;
                i < method.instructions().size() && !method.jumps().containsValue(i);
                i++) {
            Instruction instruction = method.instructions().get(i);
            if (instruction instanceof Instruction.Load load) {
                onStack |= load.variable() == variable;
            } else if (instruction instanceof Instruction.Store store) {
                if (onStack || store.variable() == variable) {
                    variable = onStack ? store.variable() : -1;
                }
                onStack = false;
            } else if (instruction instanceof Instruction.Call call) {
                String parameters = parametersOf(call.descriptor());
                if (onStack && parameters.contains(type)) {
                    lines.add(method.lines().get(i));
                }
                onStack &= !mayTake(parameters + "L" + call.owner() + ";", type);
            } else if (instruction instanceof Instruction.Lambda other) {
                onStack &= !mayTake(parametersOf(other.descriptor()), type);
            } else if (instruction != Simple.OTHER) {
                onStack = false;
            }
        }
        return lines;
    }

    private static boolean mayTake(String parameters, String type) {
        return parameters.contains(type) || parameters.contains(Object.class.descriptorString());
    }

    private static boolean decorates(MethodCode method) {
        String result = resultOf(method.descriptor());
        return TASK_TYPES.stream().anyMatch(type -> type.descriptorString().equals(result))
                || method.name().matches("(lambda\\$)?(execute|submit|schedule)(\\$.+)?");
    }

    private static String parametersOf(String descriptor) {
        return descriptor.substring(0, descriptor.indexOf(')'));
    }

    private static String resultOf(String descriptor) {
        return descriptor.substring(descriptor.indexOf(')') + 1);
    }
}
