package dev.weir.autoconfigure.beans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.AnnotationConfigUtils;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.context.support.GenericApplicationContext;

/** Processes an application as Spring AOT does, and starts the bean definitions that result with other pools. */
class AotRolesTest {

    private static final String EXECUTOR = "weir.pools.applicationTaskExecutor.max-size=1";

    @ImportAutoConfiguration({WeirAutoConfiguration.class, TaskExecutionAutoConfiguration.class})
    static class Application {}

    @Test
    void aPoolThatReplacedBootsExecutorAtBuildTimeIsNeededAtStartUp() {
        build(EXECUTOR, application -> {
            try (var context = start(application, EXECUTOR)) {
                assertThat(context.getBean("applicationTaskExecutor")).isInstanceOf(ManagedExecutor.class);
            }
            assertThatException()
                    .isThrownBy(() -> start(application, "weir.pools.other.max-size=1"))
                    .withMessageContainingAll("Pool 'applicationTaskExecutor' was declared only at build time", "AOT");
        });
    }

    @Test
    void otherPoolsMayDifferButNoneCanReplaceBootsExecutorLater() {
        build("weir.pools.built.max-size=1", application -> {
            try (var context = start(application, "weir.pools.other.max-size=1")) {
                assertThat(context.getBeanNamesForType(ManagedExecutor.class)).containsOnly("other");
                assertThat(context.containsBean("applicationTaskExecutor")).isTrue();
            }
            assertThatException()
                    .isThrownBy(() -> start(application, "weir.pools.taskExecutor.max-size=1"))
                    .withMessageContainingAll("Pool 'taskExecutor': it was not declared at build time", "AOT");
        });
    }

    private static void build(String property, Consumer<GenericApplicationContext> test) {
        var context = new AnnotationConfigApplicationContext();
        context.register(Application.class);
        TestPropertyValues.of(property).applyTo(context);
        TestPropertyValues.of(AbstractAotProcessor.AOT_PROCESSING + "=true")
                .applyToSystemProperties(() -> context.refreshForAotProcessing(new RuntimeHints()));
        test.accept(context);
    }

    /** As with the generated code, no condition is evaluated again. */
    private static GenericApplicationContext start(GenericApplicationContext built, String property) {
        var context = new GenericApplicationContext();
        TestPropertyValues.of(property).applyTo(context);
        for (String name : built.getBeanDefinitionNames()) {
            if (!name.equals(AnnotationConfigUtils.CONFIGURATION_ANNOTATION_PROCESSOR_BEAN_NAME)) {
                context.registerBeanDefinition(
                        name, ((AbstractBeanDefinition) built.getBeanDefinition(name)).cloneBeanDefinition());
            }
        }
        context.refresh();
        return context;
    }
}
