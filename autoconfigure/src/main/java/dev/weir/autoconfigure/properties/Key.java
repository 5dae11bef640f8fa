package dev.weir.autoconfigure.properties;

import java.util.Map;
import org.springframework.core.ResolvableType;

/** One level of a property's name, and the type of what is bound there. */
record Key(String name, ResolvableType type) {

    /** Whether it has keys under it, and no value. */
    boolean isHeading() {
        return type.toClass().isRecord() || type.toClass() == Map.class;
    }
}
