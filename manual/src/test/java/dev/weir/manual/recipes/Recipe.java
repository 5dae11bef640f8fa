package dev.weir.manual.recipes;

import dev.weir.ManagedExecutor;
import dev.weir.manual.JavaExamples;
import dev.weir.manual.Page;
import dev.weir.manual.YamlExamples;
import dev.weir.manual.fixtures.Fixture;
import java.util.function.Consumer;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.test.util.ReflectionTestUtils;

/** A page under {@code docs/recipes}, ready to run. A block is chosen by some text that only it contains. */
final class Recipe {

    private final Page page;
    private final JavaExamples java;

    Recipe(String file) {
        page = Page.at("docs/recipes/" + file);
        java = JavaExamples.compile(page);
    }

    /** An application with the page's YAML block as its configuration, and these classes of the page as beans. */
    ApplicationContextRunner application(String yaml, String... classes) {
        ApplicationContextRunner runner =
                YamlExamples.application(page.block("yaml", yaml)).withUserConfiguration(Async.class);
        for (String name : classes) {
            runner = runner.withBean(name, java.type(name));
        }
        return runner;
    }

    WebApplicationContextRunner webApplication(String yaml, String... classes) {
        WebApplicationContextRunner runner = YamlExamples.webApplication(page.block("yaml", yaml));
        for (String name : classes) {
            runner = runner.withBean(name, java.type(name));
        }
        return runner;
    }

    Class<?> type(String name) {
        return java.type(name);
    }

    Class<?> members(String text) {
        return java.blockWith(text);
    }

    /** Runs a block of statements, once the fixture's fields are set, and returns what it returns. */
    Object run(String text, Consumer<Fixture> setUp) {
        Fixture example = (Fixture) BeanUtils.instantiateClass(java.blockWith(text));
        setUp.accept(example);
        return call(example, "run");
    }

    /** Calls a method of one of the page's classes, which do not exist when the tests are compiled. */
    static Object call(Object bean, String method, Object... arguments) {
        return ReflectionTestUtils.invokeMethod(bean, bean.getClass(), method, arguments);
    }

    static ManagedExecutor pool(ApplicationContext context, String name) {
        return context.getBean(name, ManagedExecutor.class);
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class Async {}
}
