package dev.weir.demo.order;

import dev.weir.demo.order.Order.Status;
import dev.weir.demo.product.UnknownSkuException;
import java.util.List;
import java.util.Optional;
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

    Order place(String customer, long skuId, int quantity) {
        GeneratedKeyHolder key = new GeneratedKeyHolder();
        String sql = "insert into orders (customer, sku_id, quantity) select ?, id, ? from sku where id = ?";
        int saved = transactions.execute(
                transaction -> jdbc.sql(sql).params(customer, quantity, skuId).update(key, "id"));
        if (saved == 0) {
            throw new UnknownSkuException(skuId);
        }
        long id = Optional.ofNullable(key.getKey()).orElseThrow().longValue();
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
