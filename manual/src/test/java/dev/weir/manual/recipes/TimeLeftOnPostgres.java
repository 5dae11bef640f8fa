package dev.weir.manual.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Deadline;
import dev.weir.ManagedExecutor;
import dev.weir.manual.YamlExamples;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The recipe's query, on the server that {@code .ci/postgres} starts. A lock on the table makes it hang. */
class TimeLeftOnPostgres {

    private static final int CONNECTIONS = 4;
    private static final String URL =
            "jdbc:postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/" + System.getenv("PGDATABASE");
    private static final String USER = System.getenv("PGUSER");
    private static final String PASSWORD = System.getenv("PGPASSWORD");

    private final ApplicationContextRunner application = YamlExamples.application()
            .withConfiguration(Database.CONFIGURATION)
            .withBean("prices", new Recipe("time-left.md").type("Prices"))
            .withPropertyValues(
                    "weir.pools.lookups.max-size=" + CONNECTIONS,
                    "weir.pools.lookups.inherit-deadline=true",
                    "spring.datasource.url=" + URL + "?ApplicationName=prices",
                    "spring.datasource.username=" + USER,
                    "spring.datasource.password=" + PASSWORD,
                    "spring.datasource.hikari.maximum-pool-size=" + CONNECTIONS);

    private Connection connection;
    private JdbcClient server;

    @BeforeEach
    void createTable() throws SQLException {
        connection = DriverManager.getConnection(URL, USER, PASSWORD);
        server = JdbcClient.create(new SingleConnectionDataSource(connection, true));
        server.sql("create table prices as select 7 as id, 30 as price").update();
    }

    @AfterEach
    void dropTable() throws SQLException {
        connection.setAutoCommit(true);
        server.sql("drop table prices").update();
        connection.close();
    }

    @Test
    void theServerCancelsTheQueryAndTheNextOneHasNoLimit() {
        application
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=1")
                .run(context -> {
                    Object prices = context.getBean("prices");
                    lockTable();

                    for (Duration left : List.of(Duration.ofMillis(100), Duration.ZERO)) {
                        assertThatThrownBy(() -> Deadline.within(left, () -> Recipe.call(prices, "find", 7L)))
                                .hasStackTraceContaining("canceling statement due to statement timeout");
                    }

                    connection.commit();
                    assertThat(Deadline.within(Duration.ofHours(1), () -> Recipe.call(prices, "find", 7L)))
                            .isEqualTo(30);
                    JdbcClient pooled = context.getBean(JdbcClient.class);
                    assertThat(pooled.sql("show statement_timeout").query().singleValue())
                            .isEqualTo("0");
                });
    }

    @Test
    void queriesThatHangLeaveNothingRunningAndAddNoConnection() {
        application.run(context -> {
            Object prices = context.getBean("prices");
            ManagedExecutor pool = Recipe.pool(context, "lookups");
            assertThat(Recipe.call(prices, "find", 7L)).isEqualTo(30);
            lockTable();
            List<Integer> backends = new ArrayList<>();

            for (int round = 0; round < 10; round++) {
                List<CompletableFuture<Object>> lookups = new ArrayList<>();
                for (int i = 0; i < CONNECTIONS; i++) {
                    lookups.add(Deadline.within(
                            Duration.ofMillis(300), () -> pool.supplyAsync(() -> Recipe.call(prices, "find", 7L))));
                }
                Gate.await(() -> {
                    backends.addAll(backends("true"));
                    return pool.isQuiet();
                });
                assertThat(lookups).allMatch(CompletableFuture::isCompletedExceptionally);
                assertThat(backends("state = 'active'")).isEmpty();
            }

            assertThat(backends.stream().distinct()).hasSize(CONNECTIONS);
        });
    }

    private void lockTable() throws SQLException {
        connection.setAutoCommit(false);
        server.sql("lock table prices").update();
    }

    /** The process ids of the application's connections. */
    private List<Integer> backends(String condition) {
        server.sql("select pg_stat_clear_snapshot()").query().listOfRows();
        return server.sql("select pid from pg_stat_activity where application_name = 'prices' and " + condition)
                .query(Integer.class)
                .list();
    }
}
