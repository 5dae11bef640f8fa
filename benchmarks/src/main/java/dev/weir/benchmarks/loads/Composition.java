package dev.weir.benchmarks.loads;

import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;

/** The ways to make one result of {@code size} tasks or stages. */
public class Composition extends Submitter {

    @Benchmark
    public Object invokeAll() throws InterruptedException {
        return executor.invokeAll(Collections.<Callable<Integer>>nCopies(fixture.size, fixture::task));
    }

    @Benchmark
    public Object all() {
        var futures = new CompletableFuture<?>[fixture.size];
        Arrays.setAll(futures, i -> Futures.supply(executor, fixture::task));
        return Futures.all(executor, futures).join();
    }

    @Benchmark
    public Integer asyncChain() {
        return chain(stage -> stage.thenApplyAsync(previous -> fixture.task(), executor));
    }

    @Benchmark
    public Integer inlineChain() {
        return chain(stage -> stage.thenApply(previous -> fixture.task()));
    }

    /** The source waits until the whole chain is declared, or stages would run as they are added. */
    private Integer chain(UnaryOperator<CompletableFuture<Integer>> extend) {
        var declared = new CompletableFuture<Integer>();
        CompletableFuture<Integer> last = Futures.supply(executor, declared::join);
        for (int i = 0; i < fixture.size; i++) {
            last = extend.apply(last);
        }
        declared.complete(0);
        return last.join();
    }
}
