package dev.weir.demo.order;

/** One customer's order for one SKU. */
record Order(long id, String customer, long skuId, int quantity, Status status) {

    enum Status {
        /** Saved, and not yet processed. */
        PLACED,
        CONFIRMED,
        OUT_OF_STOCK
    }
}
