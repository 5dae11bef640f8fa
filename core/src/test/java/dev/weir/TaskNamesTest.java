package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Pools;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TaskNamesTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private List<String> namesAfter(Consumer<ManagedExecutor> submissions) {
        ManagedExecutor pool = pools.pool(builder -> {});
        submissions.accept(pool);
        atRest(pool);
        return pool.diagnose().taskNames().stream()
                .map(Diagnosis.TaskName::name)
                .toList();
    }

    @Test
    void aLambdaIsNamedForTheMethodThatMadeIt() {
        assertThat(namesAfter(pool -> new Orders(pool).load(1))).containsExactly("TaskNamesTest$Orders.load");
        assertThat(namesAfter(pool -> new Orders(pool).save(1))).containsExactly("TaskNamesTest$Orders.save");
    }

    @Test
    void notForAHelperThatSubmitsIt() {
        assertThat(namesAfter(pool -> new Orders(pool).refund())).containsExactly("TaskNamesTest$Orders.refund");
    }

    @Test
    void alsoWhenThatMethodHasReturnedIfNoOtherCouldHaveMadeIt() {
        assertThat(namesAfter(pool -> pool.execute(Orders.mail("a", 2L)))).containsExactly("TaskNamesTest$Orders.mail");
    }

    static Stream<Named<Consumer<Reports>>> waysToSubmitAnothersLambda() {
        return Stream.of(
                Named.of("before its own", Reports::before),
                Named.of("after its own", Reports::after),
                Named.of("with its own in a variable", Reports::variable),
                Named.of("with its own as the alternative", reports -> reports.either(true)),
                Named.of("with its own as the default", Reports::orDefault),
                Named.of("from inside its own", Reports::inside),
                Named.of("a method reference", Reports::reference));
    }

    @ParameterizedTest
    @MethodSource("waysToSubmitAnothersLambda")
    void aLambdaNeverGetsTheNameOfAnotherMethodThatSubmitsIt(Consumer<Reports> submit) {
        // A class is named once, so each way has a lambda of its own.
        List<String> names = new ArrayList<>();
        submit.accept(new Reports(task -> names.add(TaskInfo.nameOf(task))));

        assertThat(names).containsExactly("TaskNamesTest$Reports.lambda");
    }

    @Test
    void amongLambdasOfOneShapeEachThatItsOwnMethodSubmitsHasItsName() {
        List<String> names = new ArrayList<>();
        var reports = new Reports(task -> names.add(TaskInfo.nameOf(task)));

        reports.direct();
        reports.byVariable(true);
        reports.wrapped();

        assertThat(names)
                .map(name -> name.substring(name.indexOf('.')))
                .containsExactly(".direct", ".byVariable", ".wrapped");
    }

    @Test
    void aMethodReferenceIsNamedForItsClassAlone() {
        assertThat(namesAfter(pool -> new Orders(pool).flush())).containsExactly("TaskNamesTest$Orders.lambda");
    }

    @Test
    void aWrapperIsNamedForWhatItWraps() {
        Runnable export = new Export(() -> {});
        Runnable twice = new Decorator(timed(export));

        assertThat(namesAfter(pool -> pool.execute(twice))).containsExactly(Export.class.getName());
        assertThat(namesAfter(pool -> CompletableFuture.runAsync(twice, pool))).containsExactly(Export.class.getName());
    }

    @Test
    void aLambdaThatEndsWithACallbackIsNoWrapper() {
        assertThat(namesAfter(pool -> new Orders(pool).upload(new Export(() -> {}))))
                .containsExactly("TaskNamesTest$Orders.upload");
    }

    private static Runnable timed(Runnable task) {
        return () -> task.run();
    }

    private record Decorator(Runnable delegate) implements Runnable {
        @Override
        public void run() {
            delegate.run();
        }
    }

    private record Export(Runnable onDone) implements Runnable {
        @Override
        public void run() {
            onDone.run();
        }
    }

    /** All its lambdas are of one shape. */
    record Reports(Executor pool) {
        private static final ThreadLocal<Reports> CURRENT = new ThreadLocal<>();
        private static final Executor ELSEWHERE = task -> {};

        List<Runnable> export() {
            return List.of(() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}, Thread::onSpinWait);
        }

        void before() {
            pool.execute(export().get(0));
            ELSEWHERE.execute(() -> {});
        }

        void after() {
            ELSEWHERE.execute(() -> {});
            pool.execute(export().get(1));
        }

        void variable() {
            Runnable task = () -> {};
            task.run();
            task = export().get(2);
            pool.execute(task);
        }

        void either(boolean exported) {
            pool.execute(exported ? export().get(3) : () -> {});
        }

        void orDefault() {
            pool.execute(Map.of(1, export().get(4)).getOrDefault(1, () -> {}));
        }

        void inside() {
            CURRENT.set(this);
            Executor here = Runnable::run;
            here.execute(() -> CURRENT.get().pool.execute(CURRENT.get().export().get(5)));
            CURRENT.remove();
        }

        void reference() {
            pool.execute(export().get(6));
            ELSEWHERE.execute(() -> {});
        }

        void direct() {
            pool.execute(() -> {
                Thread.onSpinWait();
            });
        }

        void byVariable(boolean wanted) {
            Runnable task = () -> {};
            if (wanted) {
                pool.execute(task);
            }
        }

        void wrapped() {
            pool.execute(timed(() -> {}));
        }
    }

    private record Orders(ManagedExecutor pool) {

        void load(int id) {
            CompletableFuture.supplyAsync(() -> id, pool).join();
        }

        void save(int id) {
            pool.submit(() -> id);
        }

        void refund() {
            inBackground(() -> {});
        }

        void flush() {
            pool.execute(this::discard);
        }

        void discard() {}

        void upload(Runnable onDone) {
            pool.execute(() -> {
                discard();
                onDone.run();
            });
        }

        static Runnable mail(String to, Long order) {
            return () -> assertThat(to + order).isNotEmpty();
        }

        private void inBackground(Runnable work) {
            pool.execute(work);
        }
    }
}
