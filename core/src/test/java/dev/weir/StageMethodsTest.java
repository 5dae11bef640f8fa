package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.testing.Pools;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.MDC;

/** Each of the ways to declare a stage must give what the JDK's gives, on the right thread and in the right context. */
class StageMethodsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final RuntimeException boom = new IllegalStateException("boom");
    private final List<String> calls = new CopyOnWriteArrayList<>();

    static Stream<Method> stageMethods() {
        return Stream.of(CompletionStage.class.getMethods()).filter(method -> method.getParameterCount() > 0);
    }

    @ParameterizedTest
    @MethodSource("stageMethods")
    void endsAsTheJdksDoes(Method method) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        for (int situation = 0; situation < 16; situation++) {
            String expected = outcome(method, new CompletableFuture<>(), pool, situation);
            assertThat(outcome(method, pool.all().newIncompleteFuture(), pool, situation))
                    .as("situation %d", situation)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("stageMethods")
    void aStageOfTheJdksEndsTheSameOnAPoolWithADeadline(Method method) throws Exception {
        ManagedExecutor plain = pools.pool(builder -> builder.maxSize(1));
        ManagedExecutor timed = pools.pool(builder -> builder.maxSize(1).deadline(Duration.ofHours(1)));
        for (int situation = 0; situation < 16; situation++) {
            assertThat(outcome(method, new CompletableFuture<>(), timed, situation))
                    .as("situation %d", situation)
                    .isEqualTo(outcome(method, new CompletableFuture<>(), plain, situation));
        }
    }

    @ParameterizedTest
    @MethodSource("stageMethods")
    void runsInTheContextThatDeclaredItAndOnThePoolIfAsync(Method method) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        CompletableFuture<Object> source = pool.all().newIncompleteFuture();
        var other = new CompletableFuture<Object>();
        MDC.put("user", "declarer");
        CompletableFuture<?> stage = declare(method, source, other, pool, false);

        MDC.put("user", "completer");
        end(source, method.getName().startsWith("exceptionally"));
        other.complete("other");
        stage.get();

        String thread = method.getName().endsWith("Async")
                ? "orders-1"
                : Thread.currentThread().getName();
        assertThat(calls).containsExactly("declarer on " + thread);
        assertThat(MDC.get("user")).isEqualTo("completer");
        assertThat(stage.defaultExecutor()).isSameAs(pool);
    }

    /** The bits: the source fails; the function throws; the source ends first; the other source ends first. */
    private String outcome(Method method, CompletableFuture<Object> source, Executor pool, int situation)
            throws Exception {
        var other = new CompletableFuture<Object>();
        if ((situation & 4) != 0) {
            end(source, (situation & 1) != 0);
        }
        if ((situation & 8) != 0) {
            other.complete("other");
        }
        calls.clear();
        CompletableFuture<?> stage = declare(method, source, other, pool, (situation & 2) != 0);
        end(source, (situation & 1) != 0);
        if (!method.getName().contains("Either")) {
            other.complete("other");
        }
        String result = stage.handle((value, failure) -> value + " " + failure).get();
        return result + " after " + calls.size() + " calls";
    }

    private void end(CompletableFuture<Object> source, boolean failing) {
        if (failing) {
            source.completeExceptionally(new ArithmeticException("source"));
        } else {
            source.complete("source");
        }
    }

    private CompletableFuture<?> declare(
            Method method,
            CompletableFuture<Object> source,
            CompletableFuture<Object> other,
            Executor pool,
            boolean throwing)
            throws Exception {
        InvocationHandler function = (proxy, called, arguments) -> {
            calls.add(MDC.get("user") + " on " + Thread.currentThread().getName());
            if (throwing) {
                throw boom;
            }
            String result = Arrays.toString(arguments);
            return method.getName().contains("Compose") ? CompletableFuture.completedFuture(result) : result;
        };
        Object[] arguments = Stream.of(method.getParameterTypes())
                .map(type -> type == Executor.class
                        ? pool
                        : type == CompletionStage.class
                                ? other
                                : Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, function))
                .toArray();
        return (CompletableFuture<?>) method.invoke(source, arguments);
    }
}
