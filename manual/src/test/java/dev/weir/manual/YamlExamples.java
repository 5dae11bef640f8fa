package dev.weir.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.manual.fixtures.Fixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.test.context.runner.AbstractApplicationContextRunner;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.ClassUtils;

/** Starts an application with Weir from a YAML block. */
public final class YamlExamples {

    private static final Set<String> SPRING = Set.of("weir", "spring", "management", "server", "logging", "mall");
    private static final Set<String> KUBERNETES_AND_PROMETHEUS =
            Set.of("apiVersion", "kind", "metadata", "spec", "global", "groups", "rule_files", "scrape_configs");

    private YamlExamples() {}

    /** An application with Weir, Boot's executor and this block as its configuration. */
    public static ApplicationContextRunner application(Block block) {
        return configured(application(), block);
    }

    /** The same with Spring MVC, in a mock servlet container. */
    public static WebApplicationContextRunner webApplication(Block block) {
        var mvc = AutoConfigurations.of(WebMvcAutoConfiguration.class, HttpMessageConvertersAutoConfiguration.class);
        return configured(
                new WebApplicationContextRunner().withConfiguration(weir()).withConfiguration(mvc), block);
    }

    private static <R extends AbstractApplicationContextRunner<R, ?, ?>> R configured(R runner, Block block) {
        return runner.withInitializer(context -> {
            MutablePropertySources sources = context.getEnvironment().getPropertySources();
            Fixture fixture = BeanUtils.instantiateClass(block.page().fixture());
            sources.addLast(new MapPropertySource("variables", fixture.environment()));
            // A later document wins over an earlier one, and a test's own properties win over both.
            parse(block).forEach(document -> sources.addAfter("variables", document));
        });
    }

    /** An application with Weir and Boot's executor. */
    public static ApplicationContextRunner application() {
        return new ApplicationContextRunner()
                .withConfiguration(weir())
                .withConfiguration(AutoConfigurations.of(TaskExecutionAutoConfiguration.class));
    }

    private static AutoConfigurations weir() {
        return AutoConfigurations.of(ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("dev.weir."))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new));
    }

    static void check(Block block) {
        Set<String> roots = parse(block).stream()
                .flatMap(document -> Stream.of(((EnumerablePropertySource<?>) document).getPropertyNames()))
                .map(key -> key.split("[.\\[]", 2)[0])
                .collect(Collectors.toSet());
        if (KUBERNETES_AND_PROMETHEUS.containsAll(roots)) {
            return;
        }
        // Spring ignores a key that nobody reads, so "wier" or a fragment without its "weir" would start.
        assertThat(roots).as("the top keys of %s", block).isSubsetOf(SPRING);
        application(block).withUserConfiguration(block.page().fixture()).run(context -> {
            Throwable failure = context.getStartupFailure();
            if (failure != null) {
                throw new AssertionError(block + ": " + NestedExceptionUtils.getMostSpecificCause(failure), failure);
            }
            if (context.getEnvironment().getProperty("weir.enabled", Boolean.class, true)) {
                assertThat(context).hasSingleBean(ExecutorRegistry.class);
            }
        });
    }

    /** One property source for each document in the block. */
    public static List<PropertySource<?>> parse(Block block) {
        try {
            return new YamlPropertySourceLoader()
                    .load(block.toString(), new ByteArrayResource(block.text().getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
