package dev.weir.benchmarks.overload;

import dev.weir.ManagedExecutor;
import dev.weir.demo.MallApplication;
import dev.weir.demo.product.Catalogue;
import dev.weir.demo.product.ProductPage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** The measured process: the demo, with Spring's executor beside its own page. */
@RestController
class ShopServer {

    private final Catalogue catalogue;
    private final ManagedExecutor weir;
    private volatile ThreadPoolTaskExecutor spring = springExecutor(0);

    ShopServer(Catalogue catalogue, @Qualifier("product-detail") ManagedExecutor weir) {
        this.catalogue = catalogue;
        this.weir = weir;
    }

    /** Prints the port, and serves until standard input ends, so that it never outlives the comparison. */
    public static void main(String[] args) throws IOException {
        var context = SpringApplication.run(new Class<?>[] {MallApplication.class, ShopServer.class}, args);
        System.out.println(context.getEnvironment().getProperty("local.server.port"));
        System.in.readAllBytes();
        System.exit(0);
    }

    @GetMapping("/spring/{skuId}")
    ProductPage onSpring(@PathVariable long skuId) {
        return new PlainPages(catalogue, spring).load(skuId);
    }

    @PutMapping("/queue-capacity/{capacity}")
    void setQueueCapacity(@PathVariable int capacity) {
        weir.reconfigure(settings -> settings.queueCapacity(capacity));
        spring.shutdown();
        spring = springExecutor(capacity);
    }

    @GetMapping("/live-heap")
    long liveHeap() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    private static ThreadPoolTaskExecutor springExecutor(int queueCapacity) {
        var executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(Shop.THREADS);
        executor.setMaxPoolSize(Shop.THREADS);
        executor.setQueueCapacity(queueCapacity);
        executor.initialize();
        return executor;
    }
}
