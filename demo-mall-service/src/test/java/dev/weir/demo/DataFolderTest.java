package dev.weir.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionOperations;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("slow")
class DataFolderTest {

    /**
     * The file is the whole data folder of the demo at commit 8b6879e, compressed with {@code gzip -9n}. That commit's jar was
     * started on an empty folder, and orders 1 to 3 below were posted to it. Then {@code /actuator/network/warehouse} was given
     * a delay of 60s, order 4 was posted, and the shop was stopped with SIGTERM while that order was still {@code PLACED}.
     */
    @Test
    void aFolderFromCommit8b6879eOpensWholeUnderARelativeName() throws IOException {
        expectWhole(
                "mall-8b6879e",
                List.of(
                        "1 ada 1 2 CONFIRMED",
                        "2 Zoë 李 300 100 CONFIRMED",
                        "3 ada 300 1 OUT_OF_STOCK",
                        "4 bo 1 5 CONFIRMED"),
                List.of("1 93", "300 0"));
    }

    /**
     * Each commit's jar took orders 1 to 6, and orders 7 to 9 after a pause of 55 s. It took order 10 while the warehouse had a
     * delay of 60s, and was then ended with {@code kill -9}. H2 alone finds only the first six orders in these files.
     */
    @ParameterizedTest
    @ValueSource(strings = {"mall-8b6879e-killed", "mall-a6ed80c-killed"})
    void aFolderThatAnEarlierCommitLeftAtAKillOpensWhole(String name) throws IOException {
        List<String> orders = new ArrayList<>();
        IntStream.rangeClosed(1, 6).forEach(id -> orders.add(id + " ada 300 1 CONFIRMED"));
        IntStream.rangeClosed(7, 9).forEach(id -> orders.add(id + " bo 1 2 CONFIRMED"));
        orders.add("10 cy 2 5 CONFIRMED");

        expectWhole(name, orders, List.of("1 94", "2 95", "300 94"));
    }

    private static void expectWhole(String name, List<String> orders, List<String> stock) throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target"), "mydata");
        try (GZIPInputStream saved =
                new GZIPInputStream(DataFolderTest.class.getResourceAsStream("/" + name + ".mv.db.gz"))) {
            Files.copy(saved, folder.resolve("mall.mv.db"));
        }

        try (ConfigurableApplicationContext shop = start("target/" + folder.getFileName())) {
            assertThat(shop.getBean(TransactionOperations.class)).isNotInstanceOf(TransactionTemplate.class);
            JdbcClient jdbc = shop.getBean(JdbcClient.class);
            await().untilAsserted(() -> assertThat(rows(
                            jdbc,
                            "select concat_ws(' ', id, customer, sku_id, quantity, status) from orders order by id"))
                    .isEqualTo(orders));
            assertThat(rows(jdbc, "select concat_ws(' ', id, stock) from sku where stock <> 100 order by id"))
                    .isEqualTo(stock);
            assertThat(Stream.of("product", "sku", "sale_attribute", "specification", "image", "promotion"))
                    .flatMap(table -> rows(jdbc, "select count(*) from " + table))
                    .containsExactly("50", "300", "250", "200", "900", "150");

            jdbc.sql("insert into orders (customer, sku_id, quantity) values ('di', 2, 1)")
                    .update();
            assertThat(jdbc.sql("select id from orders where customer = 'di'")
                            .query(Long.class)
                            .single())
                    .isGreaterThan(orders.size());
            assertThat(jdbc.sql("insert into order_key values ('new', 1)").update())
                    .isOne();
        }
    }

    @Test
    void aNameIsInTheWorkingDirectoryAndATildeIsTheHome() {
        assertThat(DataFolder.resolve("mydata")).isEqualTo(Path.of(System.getProperty("user.dir"), "mydata"));
        assertThat(DataFolder.resolve("~/shop")).isEqualTo(Path.of(System.getProperty("user.home"), "shop"));
    }

    @Test
    void whatCannotBeAFolderIsRefusedWithItsCause(@TempDir Path parent) throws IOException {
        String file = Files.createFile(parent.resolve("notes")).toString();

        assertThatThrownBy(() -> DataFolder.resolve(file)).hasMessageContainingAll("mall.data-folder", "is a file");
        assertThatThrownBy(() -> DataFolder.resolve("a;b")).hasMessageContaining("semicolon");
        assertThatThrownBy(() -> DataFolder.resolve(" ")).hasMessageContaining("must name a folder");
    }

    private static List<String> rows(JdbcClient jdbc, String sql) {
        return jdbc.sql(sql).query(String.class).list();
    }

    /** Always on H2, also when the other tests run on PostgreSQL. */
    private static ConfigurableApplicationContext start(String folder) {
        return SpringApplication.run(
                MallApplication.class,
                "--spring.profiles.active=default",
                "--spring.main.web-application-type=none",
                "--mall.data-folder=" + folder);
    }
}
