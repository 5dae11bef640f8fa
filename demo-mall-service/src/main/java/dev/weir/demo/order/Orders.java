package dev.weir.demo.order;

import dev.weir.demo.order.Order.Status;
import dev.weir.demo.product.UnknownSkuException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionOperations;

/** The orders table, which is the only record of what remains to be done. */
@Repository
class Orders {

    private final JdbcClient jdbc;

    /** Every write goes through this, because an H2 file is safe with only one writer at a time. */
    private final TransactionOperations transactions;

    Orders(JdbcClient jdbc, TransactionOperations transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** If an order was saved under this key before, saves nothing and returns that one. */
    Order place(String customer, long skuId, int quantity, @Nullable String key) {
        if (key == null) {
            return transactions.execute(transaction -> insert(customer, skuId, quantity));
        }
        try {
            return transactions.execute(transaction -> savedUnder(key).orElseGet(() -> {
                Order order = insert(customer, skuId, quantity);
                jdbc.sql("insert into order_key (idempotency_key, order_id) values (?, ?)")
                        .params(key, order.id())
                        .update();
                return order;
            }));
        } catch (DuplicateKeyException raced) {
            // Another request with this key committed first, and our order was rolled back.
            return savedUnder(key).orElseThrow(() -> raced);
        }
    }

    private Optional<Order> savedUnder(String key) {
        return jdbc.sql("select orders.* from orders join order_key on order_id = id where idempotency_key = ?")
                .param(key)
                .query(Order.class)
                .optional();
    }

    private Order insert(String customer, long skuId, int quantity) {
        GeneratedKeyHolder generated = new GeneratedKeyHolder();
        String sql = "insert into orders (customer, sku_id, quantity) select ?, id, ? from sku where id = ?";
        if (jdbc.sql(sql).params(customer, quantity, skuId).update(generated, "id") == 0) {
            throw new UnknownSkuException(skuId);
        }
        long id = Optional.ofNullable(generated.getKey()).orElseThrow().longValue();
        return new Order(id, customer, skuId, quantity, Status.PLACED);
    }

    Optional<Order> find(long id) {
        return jdbc.sql("select * from orders where id = ?")
                .param(id)
                .query(Order.class)
                .optional();
    }

    /** Newest first. */
    List<Order> latest(int count) {
        return jdbc.sql("select * from orders order by id desc limit ?")
                .param(count)
                .query(Order.class)
                .list();
    }

    /** The customer's unfinished orders, oldest first. */
    List<Order> unfinished(String customer) {
        return jdbc.sql("select * from orders where status = 'PLACED' and customer = ? order by id")
                .param(customer)
                .query(Order.class)
                .list();
    }

    /** The customers who have unfinished orders, longest waiting first. */
    List<String> waitingCustomers() {
        return jdbc.sql("select customer from orders where status = 'PLACED' group by customer order by min(id)")
                .query((row, n) -> row.getString(1))
                .list();
    }

    /** Takes the stock and settles the order, together and at most once. */
    void finish(Order order) {
        transactions.executeWithoutResult(transaction -> {
            if (move(order, Status.PLACED, Status.CONFIRMED) && !takeStock(order)) {
                move(order, Status.CONFIRMED, Status.OUT_OF_STOCK);
            }
        });
    }

    private boolean move(Order order, Status from, Status to) {
        String sql = "update orders set status = ? where id = ? and status = ?";
        return jdbc.sql(sql).params(to.name(), order.id(), from.name()).update() == 1;
    }

    private boolean takeStock(Order order) {
        String sql = "update sku set stock = stock - :quantity where id = :skuId and stock >= :quantity";
        return jdbc.sql(sql).paramSource(order).update() == 1;
    }
}
