package dev.weir.autoconfigure.beans;

import dev.weir.PoolBuilder;

/**
 * A bean that adjusts each pool under {@code weir.pools} before it is built. Customizers run in their order, after the
 * configuration has been applied. A setting that one of them changes keeps that value through a refresh.
 */
@FunctionalInterface
public interface PoolCustomizer {

    /**
     * Adjusts one pool.
     *
     * @param name the pool's name
     * @param builder has the pool's configured settings, listeners and context; Weir builds it afterwards
     */
    void customize(String name, PoolBuilder builder);
}
