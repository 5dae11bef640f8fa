package dev.weir.benchmarks.overload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.demo.product.Catalogue;
import dev.weir.demo.product.ProductPage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * The demo's page as careful code writes it for any executor: the same lookups, deadline and optional parts. It gives
 * up at the first essential failure and cancels the rest, so that an abandoned lookup never runs.
 */
record PlainPages(Catalogue catalogue, Executor executor) {

    ProductPage load(long skuId) {
        long deadline = Shop.DEADLINE.toMillis();
        var sku = CompletableFuture.supplyAsync(() -> catalogue.sku(skuId).orElseThrow(), executor);
        var images = startOptional(() -> catalogue.images(skuId)).orTimeout(deadline, MILLISECONDS);
        var promotion = startOptional(() -> catalogue.promotion(skuId)).orTimeout(deadline, MILLISECONDS);
        var attributes = sku.thenApplyAsync(catalogue::saleAttributes, executor);
        var description = sku.thenApplyAsync(catalogue::description, executor);
        var specifications = sku.thenApplyAsync(catalogue::specificationGroups, executor);

        var essential = CompletableFuture.allOf(attributes, description, specifications);
        for (var part : List.of(attributes, description, specifications)) {
            var unused = part.exceptionally(failure -> {
                essential.completeExceptionally(failure);
                return null;
            });
        }
        try {
            essential.orTimeout(deadline, MILLISECONDS).join();
            var missing = new ArrayList<String>();
            return new ProductPage(
                    sku.join(),
                    attributes.join(),
                    description.join(),
                    specifications.join(),
                    orElse(images, List.of(), () -> missing.add("images")),
                    orElse(promotion, Optional.empty(), () -> missing.add("promotion"))
                            .orElse(null),
                    missing);
        } finally {
            List.of(attributes, description, specifications, sku, images, promotion)
                    .forEach(part -> part.cancel(false));
        }
    }

    private <T> CompletableFuture<T> startOptional(Supplier<T> lookup) {
        try {
            return CompletableFuture.supplyAsync(lookup, executor);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(full);
        }
    }

    private static <T> T orElse(CompletableFuture<T> part, T fallback, Runnable whenMissing) {
        try {
            return part.join();
        } catch (CompletionException failedOrLate) {
            whenMissing.run();
            return fallback;
        }
    }
}
