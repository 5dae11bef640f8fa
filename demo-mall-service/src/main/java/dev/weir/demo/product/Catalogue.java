package dev.weir.demo.product;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.weir.demo.network.Network;
import dev.weir.demo.network.Remote;
import dev.weir.demo.product.ProductPage.Attribute;
import dev.weir.demo.product.ProductPage.Promotion;
import dev.weir.demo.product.ProductPage.Sku;
import dev.weir.demo.product.ProductPage.Specification;
import dev.weir.demo.product.ProductPage.SpecificationGroup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.JdbcClient.StatementSpec;
import org.springframework.stereotype.Component;

/** The six lookups of a product page. Each blocks for a round trip and one query. */
@Component
public class Catalogue {

    private final JdbcClient jdbc;
    private final Network network;

    Catalogue(JdbcClient jdbc, Network network) {
        this.jdbc = jdbc;
        this.network = network;
    }

    public Optional<Sku> sku(long skuId) {
        return ask(Remote.SKU, "select id, product_id, title, price, stock from sku where id = ?", skuId)
                .query(Sku.class)
                .optional();
    }

    public List<Attribute> saleAttributes(Sku sku) {
        String sql = "select name, choice from sale_attribute where product_id = ? order by name, choice";
        return grouped(ask(Remote.ATTRIBUTES, sql, sku.productId()), (row, n) -> row.getString(2), Attribute::new);
    }

    public String description(Sku sku) {
        return ask(Remote.DESCRIPTION, "select description from product where id = ?", sku.productId())
                .query(String.class)
                .single();
    }

    public List<SpecificationGroup> specificationGroups(Sku sku) {
        String sql = "select heading, name, detail from specification where product_id = ? order by heading, name";
        return grouped(
                ask(Remote.SPECIFICATIONS, sql, sku.productId()),
                (row, n) -> new Specification(row.getString(2), row.getString(3)),
                SpecificationGroup::new);
    }

    public List<String> images(long skuId) {
        return ask(Remote.IMAGES, "select path from image where sku_id = ? order by path", skuId)
                .query((row, n) -> row.getString(1))
                .list();
    }

    public Optional<Promotion> promotion(long skuId) {
        String sql = "select title, percent_off from promotion where sku_id = ? and ends_on >= current_date";
        return ask(Remote.PROMOTION, sql, skuId).query(Promotion.class).optional();
    }

    private StatementSpec ask(Remote remote, String sql, long id) {
        network.roundTrip(remote);
        return jdbc.sql(sql).param(id);
    }

    /** Groups the rows by their first column, keeping their order. */
    private static <M, G> List<G> grouped(
            StatementSpec statement, RowMapper<M> member, BiFunction<String, List<M>, G> group) {
        return statement.query((row, n) -> Map.entry(row.getString(1), member.mapRow(row, n))).list().stream()
                .collect(groupingBy(Map.Entry::getKey, LinkedHashMap::new, mapping(Map.Entry::getValue, toList())))
                .entrySet()
                .stream()
                .map(entry -> group.apply(entry.getKey(), entry.getValue()))
                .toList();
    }
}
