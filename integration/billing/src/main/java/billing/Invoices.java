package billing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Invoices {

    private final Entries entries;
    private final Prices prices;
    private final Audit audit;
    private final Executor pricing;
    private final Executor writes;

    Invoices(
            Entries entries,
            Prices prices,
            Audit audit,
            @Qualifier("pricing") Executor pricing,
            @Qualifier("writes") Executor writes) {
        this.entries = entries;
        this.prices = prices;
        this.audit = audit;
        this.pricing = pricing;
        this.writes = writes;
    }

    /** Promises four rows, each by another way, and waits for none of them. */
    @PostMapping("/invoices/{invoice}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void accept(@PathVariable String invoice, @RequestParam boolean stall) {
        entries.writeLater(invoice, "async method");
        CompletableFuture.supplyAsync(() -> prices.find(stall), pricing)
                .thenAcceptAsync(price -> entries.write(invoice, "second stage"), writes);
        CompletableFuture.allOf(prices.findLater(stall), prices.findLater(stall))
                .thenRun(() -> entries.write(invoice, "callback of allOf"));
        audit.add(invoice);
    }
}
