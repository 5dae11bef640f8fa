package shop;

import dev.weir.Limited;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;

@Service
public class Work {

    private final CompletableFuture<String> cronThread = new CompletableFuture<>();
    private final CompletableFuture<String> plainScheduledThread = new CompletableFuture<>();

    @Async("order-intake")
    public CompletableFuture<String> named() {
        return CompletableFuture.completedFuture(Thread.currentThread().getName());
    }

    @Async
    public CompletableFuture<String> plain() {
        return CompletableFuture.completedFuture(Thread.currentThread().getName());
    }

    @Async("order-intake")
    public CompletableFuture<String> login() {
        return currentLogin();
    }

    @Async("mail")
    public CompletableFuture<String> loginByDefault() {
        return currentLogin();
    }

    private static CompletableFuture<String> currentLogin() {
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        return CompletableFuture.completedFuture(login == null ? "nobody" : login.getName());
    }

    @Limited("order-intake")
    public String limited() {
        return "done";
    }

    @Async("mail")
    public void bounce() {
        throw new IllegalStateException("mailbox is full");
    }

    @Scheduled(cron = "* * * * * *", scheduler = "jobs")
    public void cron() {
        cronThread.complete(Thread.currentThread().getName());
    }

    @Scheduled(fixedDelay = 1000)
    public void plainScheduled() {
        plainScheduledThread.complete(Thread.currentThread().getName());
    }

    public CompletableFuture<String> scheduledThreads() {
        return cronThread.thenCombine(plainScheduledThread, (cron, plain) -> cron + " " + plain);
    }
}
