package dev.weir.demo.order;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Takes orders. An order is accepted once it is saved, whether or not the pool has room for it yet. */
@RestController
class OrderController {

    private final Orders orders;
    private final OrderProcessor processor;

    OrderController(Orders orders, OrderProcessor processor) {
        this.orders = orders;
        this.processor = processor;
    }

    @PostMapping("/orders")
    ResponseEntity<Order> place(@Valid @RequestBody NewOrder request) {
        Order order = orders.place(request.customer().strip(), request.skuId(), request.quantity());
        processor.processLater(order.customer());
        return ResponseEntity.accepted()
                .location(URI.create("/orders/" + order.id()))
                .body(order);
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<Order> find(@PathVariable long id) {
        return ResponseEntity.of(orders.find(id));
    }

    @ExceptionHandler
    ProblemDetail invalid(MethodArgumentNotValidException e) {
        String causes = e.getFieldErrors().stream()
                .map(error -> error.getField() + " " + error.getDefaultMessage())
                .sorted()
                .collect(Collectors.joining("; "));
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, causes);
    }

    record NewOrder(
            @NotBlank @Size(max = 100) @Pattern(regexp = "\\P{Cc}*", message = "must be text on one line")
            String customer,

            @NotNull Long skuId,
            @NotNull @Positive Integer quantity) {}
}
