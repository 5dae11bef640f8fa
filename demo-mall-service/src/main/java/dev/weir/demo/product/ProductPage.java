package dev.weir.demo.product;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the shop shows of one SKU.
 *
 * @param missing the optional parts that failed or were late, and are therefore empty
 */
public record ProductPage(
        Sku sku,
        List<Attribute> saleAttributes,
        String description,
        List<SpecificationGroup> specificationGroups,
        List<String> images,
        @Nullable Promotion promotion,
        List<String> missing) {

    /** Whether a part is missing. */
    @JsonProperty
    public boolean degraded() {
        return !missing.isEmpty();
    }

    /** One variant of a product, as it is sold. */
    public record Sku(long id, long productId, String title, BigDecimal price, int stock) {}

    /** A choice between the variants of a product. */
    public record Attribute(String name, List<String> options) {}

    public record SpecificationGroup(String name, List<Specification> specifications) {}

    public record Specification(String name, String detail) {}

    public record Promotion(String title, int percentOff) {}
}
