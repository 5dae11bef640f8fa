package dev.weir.frameworks.kafka;

import java.util.List;
import java.util.stream.IntStream;

/** A record to send. Its value is its key and its number, as in {@code k7/107}. */
record Payment(String tenant, int account, int number) {

    /** With these numbers, on the accounts in turn. */
    static List<Payment> range(int from, int to, int accounts) {
        return IntStream.range(from, to)
                .mapToObj(number -> new Payment("shop", number % accounts, number))
                .toList();
    }

    String key() {
        return "k" + account;
    }

    int partition() {
        return account % 2;
    }

    @Override
    public String toString() {
        return key() + "/" + number;
    }
}
