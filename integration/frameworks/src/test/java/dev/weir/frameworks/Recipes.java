package dev.weir.frameworks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The code blocks of the pages under {@code docs/recipes}. */
public final class Recipes {

    private Recipes() {}

    public static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/recipes", page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
