package dev.weir.internal.naming;

import dev.weir.internal.util.PerClass;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a lambda for the class and the method that made it, as in {@code OrderService.load}.
 *
 * <p>The lambda's class tells only the class that made it, its interface and what it captures. Several places in that class
 * may fit. Then the one is taken whose lambda is being passed to a call on this thread's stack. Where none is, and for a
 * method reference, the name is {@code OrderService.lambda}.
 *
 * @param mayWrap whether a task that it captures is one that it wraps, and not a callback
 */
record LambdaName(String name, boolean mayWrap) {

    private static final String MARK = "$$Lambda";
    private static final String VAGUE = "lambda";

    /** The compiler names a body for the method in the source code, as in {@code lambda$load$0}. */
    private static final Pattern BODY = Pattern.compile("lambda\\$([^$]+)\\$.+");

    private static final PerClass<List<LambdaSite>> SITES = new PerClass<>(LambdaSite::allIn);

    static boolean isLambda(Class<?> type) {
        return type.isSynthetic() && type.getName().contains(MARK);
    }

    static LambdaName of(Class<?> lambda) {
        String host = lambda.getName().substring(0, lambda.getName().indexOf(MARK));
        String prefix = host.substring(host.lastIndexOf('.') + 1) + ".";
        List<LambdaSite> sites;
        try {
            String descriptor = descriptorOf(lambda);
            sites = SITES.get(Class.forName(host, false, lambda.getClassLoader())).stream()
                    .filter(site -> site.descriptor().equals(descriptor))
                    .toList();
        } catch (ClassNotFoundException | LinkageError absentType) {
            return new LambdaName(prefix + VAGUE, false);
        }
        if (makersOf(sites).size() > 1) {
            sites = beingPassedOn(sites, host);
        }
        List<String> makers = makersOf(sites);
        return new LambdaName(
                prefix + (makers.size() == 1 ? makers.get(0) : VAGUE),
                makers.equals(List.of(VAGUE)) || sites.stream().anyMatch(LambdaSite::inDecorator));
    }

    private static String descriptorOf(Class<?> lambda) {
        List<Class<?>> captured = Arrays.stream(lambda.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .<Class<?>>map(Field::getType)
                .toList();
        return MethodType.methodType(lambda.getInterfaces()[0], captured).descriptorString();
    }

    /** Those of the nearest frame that passes any on, or else all. One whose body is running has arrived already. */
    private static List<LambdaSite> beingPassedOn(List<LambdaSite> sites, String host) {
        List<StackFrame> frames = StackWalker.getInstance()
                .walk(all ->
                        all.filter(frame -> frame.getClassName().equals(host)).toList());
        List<String> running = frames.stream().map(StackFrame::getMethodName).toList();
        return frames.stream()
                .map(frame -> sites.stream()
                        .filter(site -> site.method().equals(frame.getMethodName())
                                && site.passedOnLines().contains(frame.getLineNumber())
                                && !running.contains(site.body()))
                        .toList())
                .filter(passedOn -> !passedOn.isEmpty())
                .findFirst()
                .orElse(sites);
    }

    private static List<String> makersOf(List<LambdaSite> sites) {
        return sites.stream()
                .map(site -> {
                    Matcher body = BODY.matcher(site.body());
                    return body.matches() ? body.group(1) : VAGUE;
                })
                .distinct()
                .toList();
    }
}
