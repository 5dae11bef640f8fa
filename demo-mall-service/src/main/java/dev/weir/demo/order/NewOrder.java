package dev.weir.demo.order;

import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.regex.Matcher;

/** The body of a request for an order. Any part may be null until it has been validated. */
record NewOrder(
        @NotBlank @Size(max = 100) @Pattern(regexp = ONE_LINE, message = "must be text on one line")
        String customer,

        @NotNull Long skuId,
        @NotNull @Positive Integer quantity) {

    private static final String ONE_LINE = "[^\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]*";

    /** Spaces of any kind, format characters, the Hangul fillers and the blank Braille cell. */
    private static final String INVISIBLE = "\\p{IsWhite_Space}\\p{Cf}\\u115F\\u1160\\u3164\\uFFA0\\u2800";

    /** From the first visible character, which a combining mark alone is not, to the last. */
    private static final java.util.regex.Pattern VISIBLE_PART =
            java.util.regex.Pattern.compile("(?s)[^\\p{M}" + INVISIBLE + "](.*[^" + INVISIBLE + "])?");

    /** Strips the name, as {@link String#strip} would if it knew the no-break space and the like. */
    NewOrder {
        if (customer != null) {
            Matcher visible = VISIBLE_PART.matcher(customer);
            customer = visible.find() ? visible.group() : "";
        }
    }

    boolean matches(Order order) {
        return equals(new NewOrder(order.customer(), order.skuId(), order.quantity()));
    }
}
