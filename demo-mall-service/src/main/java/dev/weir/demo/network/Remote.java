package dev.weir.demo.network;

import java.util.Locale;

/** The calls that would cross a network in a real shop. */
public enum Remote {
    SKU,
    ATTRIBUTES,
    DESCRIPTION,
    SPECIFICATIONS,
    IMAGES,
    PROMOTION,
    WAREHOUSE;

    /** The name in pages, task names and URLs. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
