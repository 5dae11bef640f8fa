package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.Logins;
import dev.weir.autoconfigure.testing.WebApp;
import dev.weir.browser.Browser;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.openqa.selenium.Keys;
import org.springframework.boot.WebApplicationType;

/**
 * A test of the dashboard in a real browser, on an application with the pool {@code orders}. A name that ends in
 * {@code InChromium} keeps it out of the default build; {@code .ci/browser} runs it.
 */
abstract class InBrowser {

    static final String PAGE = "/actuator/executors";
    static final String ORDERS = PAGE + "/orders";
    static final String MARKUP = "<img src=x onerror=alert(1)><b id=injected>";

    @AutoClose
    final Browser browser = new Browser(1440, 1200);

    void logIn() {
        browser.type("#username", Logins.USER);
        browser.type("#password", Logins.PASSWORD + Keys.ENTER);
        browser.find("#pools");
        browser.errors(); // The login page's own.
    }

    /** Runs one task of this name, which throws. */
    static void fail(ManagedExecutor pool, String taskName) {
        pool.named(taskName).execute(() -> {
            throw new IllegalStateException(taskName + " broke");
        });
        awaitQuiet(pool);
    }

    static void register(WebApp app, String name) {
        app.context()
                .getBean(ExecutorRegistry.class)
                .register(ManagedExecutor.builder(name).build());
    }

    static WebApp start(String... properties) {
        return start(SERVLET, List.of(), Stream.of(properties));
    }

    static WebApp start(WebApplicationType stack, List<Class<?>> beans, Stream<String> properties) {
        var orders = Stream.of("weir.pools.orders.max-size=2", "weir.pools.orders.queue-capacity=3");
        return new WebApp(stack, beans, Stream.concat(orders, properties).toArray(String[]::new));
    }
}
