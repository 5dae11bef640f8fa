package dev.weir.manual.recipes;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.api.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

class BatchJobTest {

    private static final Recipe RECIPE = new Recipe("batch-job.md");
    private static final int LINES = 1000;

    private static volatile Gate inserts;

    private final AtomicInteger read = new AtomicInteger();

    /** Holds each insert, and so its connection, inside the database. It refuses one line. */
    public static class SlowInsert implements Trigger {
        @Override
        public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
            inserts.pass();
            if (after[0].equals("line 500")) {
                throw new SQLException("Not a product");
            }
        }
    }

    @BeforeEach
    void stallTheDatabase() {
        inserts = new Gate();
    }

    @Test
    void fiftyThreadsLeaveNoConnectionForARequest() {
        application("hikari")
                .withPropertyValues("weir.pools.import.max-size=50")
                .run(context -> {
                    CompletableFuture<Object> job = start(context);
                    inserts.awaitArrivals(10);
                    Gate.await(() -> hikari(context).getHikariPoolMXBean().getThreadsAwaitingConnection() == 40);

                    CompletableFuture<Integer> request =
                            CompletableFuture.supplyAsync(() -> rows(context), task -> new Thread(task).start());
                    Gate.await(() -> hikari(context).getHikariPoolMXBean().getThreadsAwaitingConnection() == 41);
                    assertThat(request).isNotDone();

                    finish(context, job);
                    request.join();
                });
    }

    @Test
    void theRecipeLeavesConnectionsAndHoldsTheReaderBack() {
        application("hikari").run(context -> {
            CompletableFuture<Object> job = start(context);
            inserts.awaitArrivals(6);
            Gate.await(() -> read.get() > 106);

            assertThat(Database.connectionsInUse(context)).isEqualTo(6);
            assertThat(rows(context)).isZero();
            assertThat(read).as("106 lines in the pool, and one that waits").hasValue(107);

            finish(context, job);
        });
    }

    @Test
    void theJobGivesUpAfterTheBlockTimeout() {
        application("hikari")
                .withPropertyValues("weir.pools.import.block-timeout=1ms")
                .run(context -> {
                    assertThatThrownBy(start(context)::join).hasCauseInstanceOf(RejectedExecutionException.class);
                    inserts.open();
                });
    }

    @Test
    void theAdaptivePoolAddsThreadsWhileLinesWait() {
        application("adaptive").run(context -> {
            CompletableFuture<Object> job = start(context);
            inserts.awaitArrivals(5);

            finish(context, job);
        });
    }

    private static ApplicationContextRunner application(String yaml) {
        return RECIPE.application(yaml, "ProductImport").withConfiguration(Database.CONFIGURATION);
    }

    private CompletableFuture<Object> start(ApplicationContext context) {
        JdbcClient jdbc = context.getBean(JdbcClient.class);
        jdbc.sql("create table product (name varchar)").update();
        jdbc.sql("create trigger slow before insert on product for each row call '%s'"
                        .formatted(SlowInsert.class.getName()))
                .update();
        Stream<String> lines = IntStream.range(0, LINES).mapToObj(i -> "line " + read.incrementAndGet());
        return CompletableFuture.supplyAsync(() -> Recipe.call(context.getBean("ProductImport"), "run", lines));
    }

    private static void finish(ApplicationContext context, CompletableFuture<Object> job) throws Exception {
        inserts.open();
        assertThat(job.get(30, SECONDS)).as("lines that failed").isEqualTo(1L);
        assertThat(rows(context)).isEqualTo(LINES - 1);
        assertThat(Recipe.pool(context, "import").snapshot().tasks().failed()).isOne();
    }

    private static int rows(ApplicationContext context) {
        return context.getBean(JdbcClient.class)
                .sql("select count(*) from product")
                .query(int.class)
                .single();
    }

    private static HikariDataSource hikari(ApplicationContext context) {
        return context.getBean(HikariDataSource.class);
    }
}
