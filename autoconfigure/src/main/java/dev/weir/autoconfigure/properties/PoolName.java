package dev.weir.autoconfigure.properties;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A pool's name, which is needed before its keys are: those may still come from a later property source.
 *
 * @param spellings the ways in which the name is, or would usually be, written
 */
public record PoolName(String value, Set<String> spellings, Property origin) {

    /** Takes the spelling in the base file, which comes last, so that no profile or variable renames a pool. */
    static PoolName of(List<PropertyPath> mentions) {
        List<PropertyPath> inFiles =
                mentions.stream().filter(path -> !path.property().isVariable()).toList();
        PropertyPath base = inFiles.stream()
                .reduce(PoolName::firstInLastFile)
                .orElseGet(() -> Collections.max(
                        mentions, Comparator.comparing(path -> path.pool().length())));
        String typed = base.pool();
        boolean usable = !typed.matches(".*\\h.*") && !typed.equals(typed.toUpperCase(Locale.ROOT));
        String name = usable ? typed : Spelling.hyphenated(typed);
        Set<String> spellings = new TreeSet<>(List.of(name, Spelling.hyphenated(name)));
        inFiles.forEach(path -> spellings.add(path.pool()));
        return new PoolName(name, spellings, base.property());
    }

    /** One file with both {@code io-11} and {@code io-1-1} means two pools, which no variable could tell apart. */
    private static PropertyPath firstInLastFile(PropertyPath earlier, PropertyPath later) {
        if (!later.property().source().equals(earlier.property().source())) {
            return later;
        }
        if (!later.pool().equalsIgnoreCase(earlier.pool())
                && !Spelling.hyphenated(later.pool()).equals(Spelling.hyphenated(earlier.pool()))) {
            throw later.property()
                    .refusePool(
                            later.pool(),
                            "Pools '" + earlier.pool() + "' and '" + later.pool()
                                    + "' differ only in their separators");
        }
        return earlier;
    }

    /** An error about this pool. */
    public RuntimeException refuse(String reason) {
        return origin.refusePool(value, "Pool '" + value + "': " + reason);
    }
}
