package dev.weir.frameworks.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.frameworks.Recipes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Builds the code and the configuration on the recipe's page into the tests' class folder. Only the topic's name changes. */
final class Recipe {

    static final String LISTENER = Recipe.class.getPackageName() + ".FromPage$PaymentListener";
    static final String ERROR_HANDLER = Recipe.class.getPackageName() + ".FromPage";
    static final String CONFIGURATION = "kafka-recipe";

    private static final String PAGE = "kafka.md";

    private Recipe() {}

    static void build() throws Exception {
        Path classes =
                Path.of(Recipe.class.getResource("/logback-test.xml").toURI()).getParent();
        Files.writeString(
                classes.resolve(CONFIGURATION + ".yml"),
                Recipes.blocks(PAGE, "yaml").get(0));

        String imports = Recipes.blocks(PAGE, "java").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("import "))
                .collect(joining());
        Path source = Files.writeString(classes.resolveSibling("FromPage.java"), """
                package dev.weir.frameworks.kafka;
                import static dev.weir.frameworks.kafka.Payments.*;
                import dev.weir.*; import java.util.*; import java.util.concurrent.*; %s
                class FromPage { static %s %s }
                """.formatted(
                        imports, code(0).replace("topics = \"payments\"", "topics = \"${topic}\""), code(1)));
        String[] arguments = {
            "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", "" + classes, "" + source
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
    }

    /** A Java block without its imports. */
    static String code(int block) throws IOException {
        return Recipes.blocks(PAGE, "java")
                .get(block)
                .replaceAll("(?m)^import .*", "")
                .strip();
    }
}
