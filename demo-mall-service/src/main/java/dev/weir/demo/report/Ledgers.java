package dev.weir.demo.report;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Simulates the service in which each tenant keeps its own sales, called with no timeout. */
@Component
public class Ledgers {

    private final Map<String, CountDownLatch> outages = new ConcurrentHashMap<>();

    void read(String tenant, Duration time) throws InterruptedException {
        CountDownLatch outage = outages.get(tenant);
        if (outage != null) {
            outage.await();
            throw new ResponseStatusException(HttpStatus.BAD_GATEWAY, "The ledger of " + tenant + " was restarted");
        }
        Thread.sleep(time.toMillis());
    }

    /** This tenant's calls get no answer until {@link #restart}. */
    public void hang(String tenant) {
        outages.putIfAbsent(tenant, new CountDownLatch(1));
    }

    /** Fails the calls that hang, and answers later ones. */
    public void restart(String tenant) {
        CountDownLatch outage = outages.remove(tenant);
        if (outage != null) {
            outage.countDown();
        }
    }
}
