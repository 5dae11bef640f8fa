package shop;

import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stands where a data source would: it says at its end how much was written while it was open. */
@Component
class Ledger implements AutoCloseable {

    private final AtomicInteger entries = new AtomicInteger();

    void write() {
        entries.incrementAndGet();
    }

    @Override
    public void close() {
        LoggerFactory.getLogger(Ledger.class).info("Ledger closed with {} entries", entries);
    }
}
