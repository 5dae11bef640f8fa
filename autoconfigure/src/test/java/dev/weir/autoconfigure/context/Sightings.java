package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.eventually;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** What each named task and callback saw. Tests wait here, since to join a JDK-made future may run its stages. */
final class Sightings {

    private final Map<String, Seen> seen = new ConcurrentHashMap<>();

    String record(String name) {
        seen.put(name, Seen.now());
        return name;
    }

    Runnable command(String name) {
        return () -> record(name);
    }

    Supplier<String> task(String name) {
        return () -> record(name);
    }

    <T> Function<T, String> stage(String name) {
        return input -> record(name);
    }

    Seen await(String name) {
        eventually(() -> seen.containsKey(name));
        return seen.get(name);
    }

    Map<String, Seen> all() {
        return new TreeMap<>(seen);
    }
}
