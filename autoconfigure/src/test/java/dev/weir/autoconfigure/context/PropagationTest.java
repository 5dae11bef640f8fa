package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static dev.weir.autoconfigure.context.Users.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ContextPropagator;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.ThreadContext;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.tracing.Tracer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.security.core.context.SecurityContextHolder;

/** What a pool carries by default, and with {@code propagate-context}. */
@ExtendWith(Users.class)
class PropagationTest {

    private final ApplicationContextRunner application =
            withWeir("pools.a.max-size=1").withBean(Tracer.class, () -> Users.TRACER);

    @ParameterizedTest
    @ValueSource(strings = {SecurityContextHolder.MODE_THREADLOCAL, SecurityContextHolder.MODE_INHERITABLETHREADLOCAL})
    void byDefaultATaskHasTheMdcAndTheSpanAndNoIdentity(String strategy) {
        SecurityContextHolder.setStrategyName(strategy);

        application.run(context -> assertThat(annsTask(context, "a")).isEqualTo(Seen.withoutIdentity("ann")));
    }

    @ParameterizedTest(name = "Boot''s {0}, the default {1}, the pool''s {2}")
    @CsvSource({
        "true, , , true",
        "false, , , false",
        ", true, , true",
        ", , true, true",
        "true, false, , false",
        "true, , false, false",
        "false, false, true, true"
    })
    void theNearestKeyDecidesWhetherIdentityIsCarried(String boots, String defaults, String pools, boolean carried) {
        Users.registerTenant();
        String[] keys = Stream.of(
                        "spring.task.execution.propagate-context=" + boots,
                        "weir.defaults.propagate-context=" + defaults,
                        "weir.pools.a.propagate-context=" + pools)
                .filter(key -> !key.endsWith("=null"))
                .toArray(String[]::new);

        application
                .withPropertyValues(keys)
                .run(context -> assertThat(annsTask(context, "a"))
                        .isEqualTo(carried ? Seen.all("ann") : Seen.withoutIdentity("ann")));
    }

    @ParameterizedTest
    @EnumSource
    void whatATaskLeavesBehindDoesNotReachTheNext(Carrying carrying) {
        carrying.application("pools.a.max-size=1").run(context -> {
            pool(context, "a").execute(() -> {
                Users.logIn("system");
                TENANT.set("system");
            });

            assertThat(pool(context, "a").supplyAsync(Seen::now).get()).isEqualTo(Seen.NOTHING);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachTaskHasTheLoginThatItsSubmitterHadAtTheTime(boolean throughSpringsDecorator) {
        var runner = throughSpringsDecorator
                ? application.withBean(TaskDecorator.class, ContextPropagatingTaskDecorator::new)
                : application.withPropertyValues("weir.defaults.propagate-context=true");
        runner.run(context -> {
            CountDownLatch release = occupy(pool(context, "a"));
            var own = SecurityContextHolder.getContext();
            List<CompletableFuture<Seen>> tasks = Stream.of("ann", "bob", "cho")
                    .map(user -> {
                        Users.logIn(user);
                        return pool(context, "a").supplyAsync(Seen::now);
                    })
                    .toList();
            release.countDown();

            assertThat(tasks).map(task -> task.join().login()).containsExactly("ann", "bob", "cho");
            assertThat(SecurityContextHolder.getContext()).isSameAs(own);
        });
    }

    @Test
    void aLoginThatBelongsToTheWholeJvmIsLeftAlone() {
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_GLOBAL);
        application.run(context -> {
            pool(context, "a").runAsync(() -> Users.logIn("desktop")).get();

            assertThat(pool(context, "a").supplyAsync(Seen::now).get().login()).isEqualTo("desktop");
        });
    }

    @Test
    void anUnknownAccessorStopsStartUpEvenIfItIsRegisteredAfterThePoolIsBuilt() {
        application
                .withPropertyValues("weir.pools.a.propagate-context=true", "weir.pools.b.max-size=1")
                .withBean(
                        InitializingBean.class,
                        () -> Users::registerTenant,
                        definition -> definition.setDependsOn("a", "b"))
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "[tenant]", "weir.defaults.propagate-context", "weir.pools.b.propagate-context"));
    }

    @ImportAutoConfiguration(WeirAutoConfiguration.class)
    static class RegistersInARunner {

        @Bean
        ApplicationRunner runner() {
            return arguments -> Users.registerTenant();
        }
    }

    @Test
    void anUnknownAccessorFromARunnerStopsStartUp() {
        var builder = new SpringApplicationBuilder(RegistersInARunner.class).web(WebApplicationType.NONE);

        assertThatThrownBy(() -> builder.run("--weir.pools.a.max-size=1").close())
                .hasMessageContainingAll("[tenant]", "propagate-context");
    }

    @Test
    void springsAccessorsAndTheMdcsNeedNoKey() {
        ContextRegistry registry = ContextRegistry.getInstance()
                .registerThreadLocalAccessor(new LocaleContextThreadLocalAccessor())
                .registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
        try {
            application.run(context -> assertThat(annsTask(context, "a")).isEqualTo(Seen.withoutIdentity("ann")));
        } finally {
            registry.removeThreadLocalAccessor(LocaleContextThreadLocalAccessor.KEY);
            registry.removeThreadLocalAccessor(Slf4jThreadLocalAccessor.KEY);
        }
    }

    static class PoolsInCode {

        @Bean
        ManagedExecutor withThreadContext(ThreadContext context) {
            return ManagedExecutor.builder("one").threadContext(context).build();
        }

        @Bean
        ManagedExecutor withEveryPropagator(List<ContextPropagator> propagators) {
            PoolBuilder builder = ManagedExecutor.builder("two");
            propagators.forEach(builder::contextPropagator);
            return builder.build();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_IDENTITY", "PROPAGATE_CONTEXT"})
    void aPoolBuiltInCodeCanCarryWhatTheDefaultsSay(Carrying carrying) {
        carrying.application().withUserConfiguration(PoolsInCode.class).run(context -> {
            assertThat(annsTask(context, "withThreadContext")).isEqualTo(carrying.carried("ann"));
            assertThat(annsTask(context, "withEveryPropagator")).isEqualTo(carrying.carried("ann"));
        });
    }

    private static Seen annsTask(ApplicationContext context, String pool) {
        return Users.call(
                "ann", () -> pool(context, pool).supplyAsync(Seen::now).get());
    }
}
