package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Keys.DEFAULTS;
import static dev.weir.autoconfigure.properties.Keys.POOLS;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a property's name points at.
 *
 * @param pool the pool's name as typed; empty outside {@link Section#POOL}
 * @param key the key as the manual spells it; empty where the property only declares a pool
 */
record Address(Section section, String pool, String key) {

    private static final List<String> SECTIONS = List.of(POOLS, DEFAULTS, "endpoint");

    /** Boot leaves a byte order mark at the head of a properties file's first name. */
    private static final Pattern OURS = Pattern.compile("(?i)[^\\w.]*weir\\h*([._\\[].*)?");

    private static final Pattern MISPLACED = Pattern.compile(
            "(?i)((spring|server|management|logging)\\.(.+\\.)?weir\\.(pools\\.[^.]+|defaults)|pools\\.[^.]+)\\.([^.]+)");
    private static final Pattern PART = Pattern.compile("\\[[^]]*]|[^.\\[]+");
    private static final Pattern POOL_NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_\\h-]{0,99}");

    enum Section {
        ROOT,
        DEFAULTS,
        POOL
    }

    /** Whether a property of this name may be meant for Weir. */
    static boolean concernsWeir(String name) {
        return OURS.matcher(name).matches() || MISPLACED.matcher(name).matches();
    }

    /**
     * Where the property points, or nothing for an empty heading or someone else's property.
     *
     * @throws IllegalArgumentException if it is meant for Weir and points nowhere
     */
    static Optional<Address> of(Property property) {
        String name = property.path();
        if (!OURS.matcher(name).matches()) {
            refuseIfMisplaced(property);
            return Optional.empty();
        }
        if (VariableName.isVariable(property)) {
            return VariableName.toPath(name).flatMap(path -> ofPath(path, false));
        }
        List<String> parts =
                PART.matcher(name).results().skip(1).map(MatchResult::group).toList();
        return ofPath(parts, property.text().isBlank());
    }

    private static Optional<Address> ofPath(List<String> parts, boolean blank) {
        String section = parts.isEmpty() ? "" : Spelling.fold(parts.get(0));
        if (parts.isEmpty() || (parts.size() == 1 && SECTIONS.contains(section))) {
            if (blank) {
                return Optional.empty();
            }
            throw new IllegalArgumentException("this is a heading and takes no value; put keys under it");
        }
        List<String> rest = parts.subList(1, parts.size());
        return Optional.of(
                switch (section) {
                    case POOLS -> inPool(rest, blank);
                    case DEFAULTS -> new Address(Section.DEFAULTS, "", poolKey(rest));
                    default -> atRoot(parts);
                });
    }

    private static Address inPool(List<String> parts, boolean blank) {
        if (parts.get(0).equals("[0]")) {
            throw new IllegalArgumentException(
                    "weir.pools is a map, not a list; write each pool as 'name:', with no dash");
        }
        String pool = parts.get(0).replace("[", "").replace("]", "").strip();
        List<String> rest = parts.subList(1, parts.size());
        if (rest.isEmpty() && !blank) {
            throw new IllegalArgumentException(Spelling.quote(pool)
                    + " stands where a pool's name belongs, but has a value; indent keys under the name of their pool");
        }
        if (rest.size() > 1 && !Keys.isPoolKey(String.join(".", rest)) && endsWithPoolKey(rest)) {
            String dotted = String.join(".", parts.subList(0, parts.size() - 1));
            throw new IllegalArgumentException(Spelling.quote(dotted) + " cannot name a pool; use a hyphen for the dot,"
                    + " or indent each pool directly under weir.pools");
        }
        return pool(pool, rest);
    }

    private static Address pool(String pool, List<String> key) {
        if (Keys.atRoot(pool).isPresent() || Spelling.fold(pool).equals(DEFAULTS)) {
            throw new IllegalArgumentException(
                    Spelling.quote(pool) + " cannot name a pool; move it out of weir.pools, to directly under weir");
        }
        if (!POOL_NAME.matcher(pool).matches()) {
            throw new IllegalArgumentException(Spelling.quote(pool)
                    + " cannot name a pool; use up to 100 letters, digits, hyphens and underscores,"
                    + " and begin with a letter or digit");
        }
        try {
            return new Address(Section.POOL, pool, key.isEmpty() ? "" : poolKey(key));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Pool '" + pool + "': " + e.getMessage(), e);
        }
    }

    private static Address atRoot(List<String> parts) {
        String typed = String.join(".", parts);
        Optional<String> key = Keys.atRoot(typed);
        if (key.isPresent()) {
            return new Address(Section.ROOT, "", key.get());
        }
        if (endsWithPoolKey(parts)) {
            String owner = parts.size() == 1 ? DEFAULTS : parts.get(parts.size() - 2);
            String section = Spelling.nearest(owner, List.of(DEFAULTS)).orElse(POOLS + "." + owner);
            throw new IllegalArgumentException("unknown key " + Spelling.quote(typed) + "; did you mean weir." + section
                    + "." + parts.get(parts.size() - 1) + "?");
        }
        throw Keys.unknown(
                typed,
                Stream.concat(Keys.AT_ROOT.stream(), Stream.of(POOLS, DEFAULTS)).toList());
    }

    /** A block of ours that has slipped under another heading, or out from under its own. */
    private static void refuseIfMisplaced(Property property) {
        var matcher = MISPLACED.matcher(property.name());
        if (matcher.matches() && Keys.isPoolKey(matcher.group(5))) {
            if (matcher.group(2) != null) {
                throw new IllegalArgumentException(
                        "'weir' is indented under '" + matcher.group(2) + "'; move it to the top level");
            }
            if (property.source().containsProperty("weir")) {
                throw new IllegalArgumentException("'pools' is not under 'weir'; indent it");
            }
        }
    }

    private static String poolKey(List<String> parts) {
        String typed = String.join(".", parts);
        return Keys.inPool(typed).orElseThrow(() -> Keys.unknown(typed, Keys.IN_POOL));
    }

    private static boolean endsWithPoolKey(List<String> parts) {
        return Keys.isPoolKey(parts.get(parts.size() - 1));
    }
}
