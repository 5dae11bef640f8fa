package dev.weir.demo.order;

import java.util.Locale;

/** One customer's order for one SKU. */
record Order(long id, String customer, long skuId, int quantity, Status status) {

    enum Status {
        /** Saved, and not yet processed. */
        PLACED,
        CONFIRMED,
        OUT_OF_STOCK;

        /** As a page shows it. */
        public String label() {
            return name().charAt(0) + name().substring(1).replace('_', ' ').toLowerCase(Locale.ROOT);
        }
    }
}
