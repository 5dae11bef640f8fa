package dev.weir.demo.order;

import jakarta.validation.Valid;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;

/** Takes orders. An order is accepted once it is saved, whether or not the pool has room for it yet. */
@RestController
class OrderController {

    private static final int LISTED = 20;

    private final Orders orders;
    private final OrderProcessor processor;

    OrderController(Orders orders, OrderProcessor processor) {
        this.orders = orders;
        this.processor = processor;
    }

    /** With {@code produces}, a client that cannot read the answer is refused before anything is saved. */
    @PostMapping(path = "/orders", produces = MediaType.APPLICATION_JSON_VALUE)
    ResponseEntity<Order> place(
            @Valid @RequestBody NewOrder request,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key) {
        if (key != null && !key.matches("\\p{Print}{1,100}")) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "Idempotency-Key must be 1 to 100 printable ASCII characters");
        }
        Order order = orders.place(request.customer(), request.skuId(), request.quantity(), key);
        if (!request.matches(order)) {
            throw new ResponseStatusException(
                    HttpStatus.UNPROCESSABLE_CONTENT, "This Idempotency-Key was used for a different order");
        }
        processor.processLater(order.customer());
        return ResponseEntity.accepted()
                .location(URI.create("/orders/" + order.id()))
                .contentType(MediaType.APPLICATION_JSON)
                .body(order);
    }

    @GetMapping("/orders")
    List<Order> latest() {
        return orders.latest(LISTED);
    }

    @GetMapping(path = "/orders", produces = MediaType.TEXT_HTML_VALUE)
    ModelAndView latestAsPage() {
        return new ModelAndView("orders");
    }

    @GetMapping("/orders/{id}")
    Order find(@PathVariable long id) {
        return orders.find(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + id));
    }

    @GetMapping(path = "/orders/{id}", produces = MediaType.TEXT_HTML_VALUE)
    ModelAndView findAsPage(@PathVariable long id) {
        return new ModelAndView("order", Map.of("order", find(id)));
    }
}
