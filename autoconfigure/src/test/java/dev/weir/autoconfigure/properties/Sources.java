package dev.weir.autoconfigure.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

/** Configuration loaded as Boot loads it. */
final class Sources {

    private Sources() {}

    /** The first source takes precedence. */
    static WeirSettings read(PropertySource<?>... sources) {
        var environment = new MockEnvironment();
        for (PropertySource<?> source : sources) {
            environment.getPropertySources().addLast(source);
        }
        return WeirSettings.from(environment);
    }

    static PropertySource<?> yaml(String text) {
        return load(new YamlPropertySourceLoader(), text, "application.yml");
    }

    static PropertySource<?> properties(String... lines) {
        return load(new PropertiesPropertySourceLoader(), String.join("\n", lines), "application.properties");
    }

    static PropertySource<?> variables(String... assignments) {
        Map<String, Object> variables = new LinkedHashMap<>();
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            variables.put(sides[0], sides[1]);
        }
        return new SystemEnvironmentPropertySource("systemEnvironment", variables);
    }

    private static PropertySource<?> load(PropertySourceLoader loader, String text, String file) {
        try {
            return loader.load(file + text.hashCode(), new ByteArrayResource(text.getBytes(UTF_8), file))
                    .get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
