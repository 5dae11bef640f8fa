package dev.weir.autoconfigure.web;

import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.server.PathContainer;
import org.springframework.util.StringUtils;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/**
 * The {@code requests} patterns of all pools, most specific first. They ignore case and a final slash: an application can tell MVC to,
 * and a request must not pass the limit by its spelling.
 */
final class RequestRoutes {

    private static final Logger log = LoggerFactory.getLogger(RequestRoutes.class);

    private final PathPatternParser parser = new PathPatternParser();
    private final List<Route> routes = new ArrayList<>();

    private record Route(PathPattern pattern, String pool) {}

    /** Refuses a pattern that is not valid, or that two pools have. */
    RequestRoutes(List<PoolDefinition> pools) {
        parser.setCaseSensitive(false);
        Map<String, String> owners = new HashMap<>();
        for (PoolDefinition pool : pools) {
            for (String pattern : pool.requests()) {
                PathPattern parsed = parse(pattern, pool);
                routes.add(new Route(parsed, pool.name()));
                String owner = owners.computeIfAbsent(withoutNames(parsed.getPatternString()), unseen -> pool.name());
                if (!owner.equals(pool.name())) {
                    throw pool.refuse(
                            "requests",
                            "pool '" + owner + "' also takes " + Spelling.printable(pattern)
                                    + "; give it to one of them");
                }
            }
        }
        routes.sort(Comparator.comparing(Route::pattern));
    }

    /** The name of the pool for this path, if there is one. */
    @Nullable
    String poolFor(PathContainer path) {
        PathContainer trimmed =
                path.value().endsWith("/") ? path.subPath(0, path.elements().size() - 1) : null;
        for (Route route : routes) {
            if (route.pattern().matches(path)
                    || (trimmed != null && route.pattern().matches(trimmed))) {
                return route.pool();
            }
        }
        return null;
    }

    /** @param mappings the patterns of the application's controllers, which may be lazy */
    void warnOfUnused(Supplier<Stream<String>> mappings) {
        for (Route route : routes) {
            String pattern = route.pattern().getPatternString();
            if (mappings.get().noneMatch(mapping -> mayOverlap(pattern, mapping))) {
                log.warn(
                        "weir.pools.{}.requests has {}, which matches no controller's method and so limits nothing."
                                + " Leave out the context path and the servlet path, and end with /** to take all that is below a path",
                        route.pool(),
                        Spelling.printable(pattern));
            }
        }
    }

    /** False only if no path matches both. */
    private static boolean mayOverlap(String one, String other) {
        String[] left = StringUtils.tokenizeToStringArray(withoutNames(one), "/");
        String[] right = StringUtils.tokenizeToStringArray(withoutNames(other), "/");
        for (int i = 0; i < Math.max(left.length, right.length); i++) {
            String a = i < left.length ? left[i] : "";
            String b = i < right.length ? right[i] : "";
            if (a.equals("**") || b.equals("**")) {
                return true;
            }
            if (a.isEmpty() || b.isEmpty() || !(a.equalsIgnoreCase(b) || (a + b).matches(".*[*?{].*"))) {
                return false;
            }
        }
        return true;
    }

    private PathPattern parse(String pattern, PoolDefinition pool) {
        try {
            return parser.parse(pattern.replaceFirst("(?<=.)/$", ""));
        } catch (PatternParseException e) {
            throw pool.refuse("requests", Spelling.printable(pattern) + " is not a path pattern: " + e.getMessage());
        }
    }

    /** What a variable is called makes no difference to the paths that match. */
    private static String withoutNames(String pattern) {
        return pattern.replaceAll("\\{\\*[^}]*}", "**")
                .replaceAll("\\{[\\w-]+}", "*")
                .replaceAll("\\{[\\w-]+:", "{:");
    }
}
