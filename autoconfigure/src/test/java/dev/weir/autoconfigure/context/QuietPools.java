package dev.weir.autoconfigure.context;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Turns the pools' log off, for tests in which thousands of tasks fail on purpose. */
final class QuietPools implements BeforeEachCallback, AfterEachCallback {

    private final Logger pools = (Logger) LoggerFactory.getLogger("dev.weir.pool");

    @Override
    public void beforeEach(ExtensionContext context) {
        pools.setLevel(Level.OFF);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        pools.setLevel(null);
    }
}
