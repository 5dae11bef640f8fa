package shop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.ManagedExecutor;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Pages {

    private final Work work;
    private final Ledger ledger;
    private final ManagedExecutor orders;
    private final ManagedExecutor mail;
    private final ManagedExecutor reports;
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private final CompletableFuture<Void> lateRequestServed = new CompletableFuture<>();

    Pages(
            Work work,
            Ledger ledger,
            @Qualifier("order-intake") ManagedExecutor orders,
            @Qualifier("mail") ManagedExecutor mail,
            @Qualifier("reports") ManagedExecutor reports) {
        this.work = work;
        this.ledger = ledger;
        this.orders = orders;
        this.mail = mail;
        this.reports = reports;
    }

    @GetMapping("/threads")
    CompletableFuture<String> threads() {
        return work.named()
                .thenCombine(work.plain(), (named, plain) -> named + " " + plain)
                .thenCombine(work.scheduledThreads(), (async, scheduled) -> async + " " + scheduled);
    }

    @GetMapping("/limited")
    String limited() {
        return work.limited();
    }

    @GetMapping("/login")
    CompletableFuture<String> login() {
        return work.login();
    }

    @GetMapping("/login-by-default")
    CompletableFuture<String> loginByDefault() {
        return work.loginByDefault();
    }

    @PostMapping("/bounce")
    void bounce() {
        work.bounce();
    }

    /** A request that first needs a pool half a second into the shutdown. */
    @GetMapping("/late")
    CompletableFuture<String> late() {
        LoggerFactory.getLogger(Pages.class).info("A late request is waiting");
        return closing.thenRunAsync(() -> {}, CompletableFuture.delayedExecutor(500, MILLISECONDS))
                .thenCompose(none -> orders.supplyAsync(() -> "served"))
                .whenComplete((page, failure) -> lateRequestServed.complete(null));
    }

    /** A hundred chains over two pools that are still queued when the web server has drained. */
    @PostMapping("/backlog")
    void backlog() {
        for (int i = 0; i < 100; i++) {
            mail.submit(() -> {
                lateRequestServed.get();
                Thread.sleep(20);
                return orders.submit(ledger::write);
            });
        }
    }

    /** A task that ignores interrupts, with three behind it. */
    @PostMapping("/stuck")
    void stuck() {
        reports.execute(() -> new CompletableFuture<>().join());
        for (int i = 0; i < 3; i++) {
            reports.execute(ledger::write);
        }
    }

    @EventListener(ContextClosedEvent.class)
    void onClose() {
        closing.complete(null);
    }
}
