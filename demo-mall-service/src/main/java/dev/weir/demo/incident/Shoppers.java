package dev.weir.demo.incident;

import dev.weir.ManagedExecutor;
import dev.weir.demo.incident.Plan.Chart;
import dev.weir.demo.incident.Plan.Line;
import dev.weir.demo.incident.Plan.Tone;
import dev.weir.demo.product.ProductPages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

/** The clients and the charts of the incidents on the product page. */
@Component
class Shoppers implements AutoCloseable {

    private static final int SKUS = 300;
    private static final int MOST_PENDING = 400;

    // These take the place of the web server's threads. MOST_PENDING bounds their number.
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ProductPages pages;
    private final ManagedExecutor requests;
    private final ManagedExecutor pool;

    Shoppers(
            ProductPages pages,
            @Qualifier("product-pages") ManagedExecutor requests,
            @Qualifier("product-detail") ManagedExecutor pool) {
        this.pages = pages;
        this.requests = requests.named("shopper");
        this.pool = pool;
    }

    ManagedExecutor pool() {
        return pool;
    }

    Clients clients() {
        return new Clients(
                "Shoppers", MOST_PENDING, n -> CompletableFuture.supplyAsync(() -> view(1 + n % SKUS), threads));
    }

    private Result view(long skuId) {
        return requests.call(() -> pages.load(skuId)).degraded() ? Result.DEGRADED : Result.COMPLETE;
    }

    List<Chart> charts(Clients clients) {
        return List.of(
                new Chart(
                        "Pages a second",
                        new Line("Complete", Tone.MAIN, () -> clients.perSecond(Result.COMPLETE)),
                        new Line("Degraded", Tone.WARNING, () -> clients.perSecond(Result.DEGRADED)),
                        new Line(
                                "Refused or failed",
                                Tone.BAD,
                                () -> clients.perSecond(Result.REFUSED) + clients.perSecond(Result.FAILED))),
                Chart.ofUse("Threads", pool));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
