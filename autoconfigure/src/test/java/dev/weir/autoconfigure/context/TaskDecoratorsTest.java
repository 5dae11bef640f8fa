package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ContextPropagator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;

/** Which decorator beans a pool gets, and in which order. */
@ExtendWith(OutputCaptureExtension.class)
class TaskDecoratorsTest {

    private final ApplicationContextRunner application = withWeir("pools.a.max-size=1", "pools.b.max-size=1");
    private final ApplicationContextRunner withTwoUnordered = application
            .withBean("tenant", TaskDecorator.class, () -> new Appending("tenant"))
            .withBean("system", TaskDecorator.class, () -> new Appending("system"));

    @Test
    void aSingleBeanAppliesToEveryPool() {
        application.withBean(TaskDecorator.class, () -> new Appending("only")).run(context -> {
            assertThat(decoratorsOf(context, "a")).isEqualTo("only");
            assertThat(decoratorsOf(context, "b")).isEqualTo("only");
        });
    }

    static class EachKindOfOrder {

        @Bean
        @Order
        TaskDecorator last() {
            return new Appending("last");
        }

        @Bean
        TaskDecorator third() {
            return new Third();
        }

        @Bean
        TaskDecorator second() {
            return new Second();
        }

        @Bean
        @Order(1)
        TaskDecorator first() {
            return new Appending("first");
        }
    }

    @Test
    void severalBeansApplyIfEachHasAnOrderAndTheLogListsThem(CapturedOutput log) {
        application
                .withUserConfiguration(EachKindOfOrder.class)
                .withPropertyValues("weir.pools.b.task-decorators=none", "weir.pools.b.propagate-context=true")
                .run(context -> assertThat(decoratorsOf(context, "a")).isEqualTo("first second third last"));

        assertThat(log)
                .contains(
                        "Pool 'a' carries the MDC and tracing; task decorators, outermost first: first, second, third, last")
                .containsPattern("Pool 'b' carries .*the login.* first: none");
    }

    @Test
    void severalBeansStopStartUpIfOneHasNoOrder() {
        application
                .withBean("tenant", TaskDecorator.class, Second::new)
                .withBean("system", TaskDecorator.class, () -> new Appending("system"))
                .withPropertyValues("weir.pools.a.task-decorators=tenant")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("@Order", "weir.pools.b.task-decorators=tenant, system"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"system | system", "system, tenant | system tenant", "all | tenant system", "none |"})
    void theKeyChoosesThemForOnePool(String key, String expected) {
        withTwoUnordered
                .withPropertyValues("weir.defaults.task-decorators=tenant", "weir.pools.b.task-decorators=" + key)
                .run(context -> {
                    assertThat(decoratorsOf(context, "a")).isEqualTo("tenant");
                    assertThat(decoratorsOf(context, "b")).isEqualTo(expected);
                });
    }

    @Test
    void aNameThatIsNoDecoratorStopsStartUpAndShowsTheChoices() {
        withTwoUnordered
                .withPropertyValues("weir.defaults.task-decorators=system, tennant")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll(
                                "'tennant'", "choose from tenant, system", "weir.defaults.task-decorators"));
    }

    @Test
    void allCannotStandAmongNames() {
        withTwoUnordered
                .withPropertyValues("weir.defaults.task-decorators=all, tenant")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("no TaskDecorator bean is named 'all'"));
    }

    @Test
    void theBeanThatBootDefinesForItsKeyDoesNotCount(CapturedOutput log) {
        application
                .withPropertyValues("spring.task.execution.propagate-context=true", "weir.pools.b.task-decorators=all")
                .withBean("tenant", TaskDecorator.class, () -> new Appending("tenant"))
                .run(context ->
                        assertThat(context).getBeans(TaskDecorator.class).hasSize(2));

        assertThat(log.getOut().lines().filter(line -> line.contains("outermost first")))
                .hasSize(2)
                .allMatch(line -> line.endsWith("first: tenant"));
    }

    @Test
    void aPropagatorBeanAppliesToEveryPoolOutsideItsDecorators() {
        withTwoUnordered
                .withBean(ContextPropagator.class, () -> new Appending("propagator")::decorate)
                .withPropertyValues("weir.pools.a.task-decorators=tenant", "weir.pools.b.task-decorators=none")
                .run(context -> {
                    assertThat(decoratorsOf(context, "a")).isEqualTo("propagator tenant");
                    assertThat(decoratorsOf(context, "b")).isEqualTo("propagator");
                });
    }

    @Test
    void aDecoratorSeesTheExceptionOfAnExecutedTaskAsOnSpringsExecutor() {
        var ends = new LinkedBlockingQueue<String>();
        TaskDecorator transactional = task -> () -> {
            try {
                task.run();
                ends.add("commit");
            } catch (IllegalStateException e) {
                ends.add("roll back");
            }
        };
        application.withBean(TaskDecorator.class, () -> transactional).run(context -> {
            for (String name : List.of("applicationTaskExecutor", "a")) {
                Executor executor = context.getBean(name, Executor.class);
                executor.execute(() -> {
                    throw new IllegalStateException("out of stock");
                });
                assertThat(ends.poll(10, SECONDS)).as(name).isEqualTo("roll back");
                executor.execute(() -> {});
                assertThat(ends.poll(10, SECONDS)).as(name).isEqualTo("commit");
            }
        });
    }

    private static String decoratorsOf(ApplicationContext context, String pool) {
        return pool(context, pool).supplyAsync(() -> MDC.get("entered")).join();
    }

    private static class Appending implements TaskDecorator {

        private final String word;

        Appending(String word) {
            this.word = word;
        }

        @Override
        public Runnable decorate(Runnable task) {
            return () -> {
                String outer = MDC.get("entered");
                MDC.put("entered", outer == null ? word : outer + " " + word);
                task.run();
            };
        }
    }

    @Order(2)
    private static final class Second extends Appending {
        Second() {
            super("second");
        }
    }

    private static final class Third extends Appending implements Ordered {
        Third() {
            super("third");
        }

        @Override
        public int getOrder() {
            return 3;
        }
    }
}
