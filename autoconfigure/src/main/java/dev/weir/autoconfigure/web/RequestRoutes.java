package dev.weir.autoconfigure.web;

import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** The {@code requests} patterns of all pools, most specific first. */
final class RequestRoutes {

    private final List<Route> routes = new ArrayList<>();

    private record Route(PathPattern pattern, String pool) {}

    /** Refuses a pattern that is not valid, or that two pools have. */
    RequestRoutes(List<PoolDefinition> pools) {
        Map<String, String> owners = new HashMap<>();
        for (PoolDefinition pool : pools) {
            for (String pattern : pool.requests()) {
                routes.add(new Route(parse(pattern, pool), pool.name()));
                String owner = owners.computeIfAbsent(withoutNames(pattern), unseen -> pool.name());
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
        for (Route route : routes) {
            if (route.pattern().matches(path)) {
                return route.pool();
            }
        }
        return null;
    }

    private static PathPattern parse(String pattern, PoolDefinition pool) {
        try {
            return PathPatternParser.defaultInstance.parse(pattern);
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
