package dev.weir.demo.product;

import static dev.weir.demo.network.Remote.ATTRIBUTES;
import static dev.weir.demo.network.Remote.DESCRIPTION;
import static dev.weir.demo.network.Remote.IMAGES;
import static dev.weir.demo.network.Remote.PROMOTION;
import static dev.weir.demo.network.Remote.SKU;
import static dev.weir.demo.network.Remote.SPECIFICATIONS;
import static java.util.Comparator.comparingLong;

import dev.weir.ManagedExecutor;
import dev.weir.demo.network.Remote;
import dev.weir.demo.product.ProductPage.Attribute;
import dev.weir.demo.product.ProductPage.Promotion;
import dev.weir.demo.product.ProductPage.Sku;
import dev.weir.demo.product.ProductPage.SpecificationGroup;
import dev.weir.demo.product.Timeline.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.stereotype.Service;

/** Puts a product page together from parallel lookups, which inherit the request's deadline. */
@Service
public class ProductPages {

    private static final Set<String> OPTIONAL = Set.of(IMAGES.label(), PROMOTION.label());

    private final ManagedExecutor pool;
    private final Catalogue catalogue;

    ProductPages(@Qualifier("product-detail") ManagedExecutor pool, Catalogue catalogue) {
        this.pool = pool;
        this.catalogue = catalogue;
    }

    /** Blocks until the page is ready, or its deadline has passed. */
    public ProductPage load(long skuId) {
        return load(skuId, new Timeline());
    }

    ProductPage load(long skuId, Timeline timeline) {
        CompletableFuture<Optional<Sku>> found = lookUp(SKU, skuId, catalogue::sku, timeline);
        CompletableFuture<List<String>> images = lookUp(IMAGES, skuId, catalogue::images, timeline);
        CompletableFuture<Optional<Promotion>> promotion = lookUp(PROMOTION, skuId, catalogue::promotion, timeline);

        // Thrown outside the lookup, so that the pool does not log a mistyped URL as a failure.
        CompletableFuture<Sku> sku = found.thenApply(row -> row.orElseThrow(() -> new UnknownSkuException(skuId)));
        CompletableFuture<List<Attribute>> attributes = lookUp(ATTRIBUTES, sku, catalogue::saleAttributes, timeline);
        CompletableFuture<String> description = lookUp(DESCRIPTION, sku, catalogue::description, timeline);
        CompletableFuture<List<SpecificationGroup>> specifications =
                lookUp(SPECIFICATIONS, sku, catalogue::specificationGroups, timeline);

        try {
            pool.all(found, attributes, description, specifications).join();
            List<String> missing = new ArrayList<>();
            return new ProductPage(
                    sku.join(),
                    attributes.join(),
                    description.join(),
                    specifications.join(),
                    optional(IMAGES, images, List.of(), missing),
                    optional(PROMOTION, promotion, Optional.empty(), missing).orElse(null),
                    missing);
        } catch (CompletionException e) {
            throw explain(e, timeline);
        } finally {
            // When the page fails, all() cancels the essential parts only.
            images.cancel(false);
            promotion.cancel(false);
        }
    }

    private <B> CompletableFuture<B> lookUp(Remote part, long skuId, Function<Long, B> lookup, Timeline timeline) {
        return pool.named(part.label())
                .supplyAsync(() -> timeline.timed(part.label(), lookup).apply(skuId));
    }

    private <A, B> CompletableFuture<B> lookUp(
            Remote part, CompletableFuture<A> input, Function<A, B> lookup, Timeline timeline) {
        return input.thenApplyAsync(timeline.timed(part.label(), lookup), pool.named(part.label()));
    }

    /** Names the lookup that is to blame. None is if the page waited for a thread, or for a connection. */
    private static RuntimeException explain(CompletionException e, Timeline timeline) {
        Throwable cause = e.getCause();
        if (cause instanceof RejectedExecutionException || cause instanceof CannotGetJdbcConnectionException) {
            return e;
        }
        if (cause instanceof UnknownSkuException unknown) {
            return unknown;
        }
        Stream<Span> essential = timeline.spans().stream().filter(span -> !OPTIONAL.contains(span.name()));
        Optional<RuntimeException> named;
        if (cause instanceof TimeoutException) {
            // Two lookups run in sequence. If neither took a third of the time, more of it was spent in the queue.
            named = essential
                    .max(comparingLong(Span::millis))
                    .filter(span -> span.millis() >= timeline.elapsed() / 3)
                    .map(span -> LookupException.late(span, e));
        } else {
            named = essential.filter(Span::failed).findFirst().map(span -> LookupException.failed(span, e));
        }
        return named.orElse(e);
    }

    private static <T> T optional(Remote part, CompletableFuture<T> lookup, T fallback, List<String> missing) {
        try {
            return lookup.join();
        } catch (CompletionException failedOrLate) {
            // The pool has already logged a failure.
            missing.add(part.label());
            return fallback;
        }
    }
}
