package dev.weir.demo.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * {@code SHUTDOWN IMMEDIATELY} stands in for a kill, since it writes nothing more. A retention time of 0 stands in for an old
 * file, since space is reused at once. {@code KillAndRestart} has real kills and real time.
 */
class H2FileTest {

    @TempDir
    Path folder;

    private final Random random = new Random(1);

    @Test
    void everyCommitIsFoundAfterEachOfManyKills() throws IOException {
        List<String> committed = new ArrayList<>();
        for (int kill = 0; kill < 60; kill++) {
            H2Recovery.recover(file());
            try (Database database = new Database()) {
                assertThat(database.rows()).as("after kill %d", kill).isEqualTo(committed);
                committed.addAll(database.insert(random.nextInt(12)));
                database.kill();
            }
        }
    }

    @Test
    void commitsThatAnEarlierCrashLostDoNotReplaceLaterOnes() throws IOException {
        for (int round = 0; round < 100; round++) {
            Files.deleteIfExists(file());
            try (Database database = new Database()) {
                database.insert(10 + random.nextInt(30));
                database.kill();
            }
            List<String> committed;
            try (Database withoutRecovery = new Database()) {
                withoutRecovery.insert(1);
                committed = withoutRecovery.rows();
                if (random.nextBoolean()) {
                    withoutRecovery.kill();
                }
            }

            H2Recovery.recover(file());

            try (Database database = new Database()) {
                assertThat(database.rows()).as("round %d", round).isEqualTo(committed);
            }
        }
    }

    @Test
    void aCommitThatWasCutShortLeavesTheOneBefore() throws IOException {
        List<String> committed;
        try (Database database = new Database()) {
            committed = database.insert(30);
            database.jdbc.update("insert into note (text) values (repeat('x', 20000))");
            database.kill();
        }
        String bytes = Files.readString(file(), ISO_8859_1);
        int footer = bytes.indexOf("chunk:", bytes.lastIndexOf("xxxx"));
        footer = (footer / 4096 + 1) * 4096 - 128;
        Files.writeString(
                file(), bytes.substring(0, footer) + "\0".repeat(128) + bytes.substring(footer + 128), ISO_8859_1);

        H2Recovery.recover(file());

        try (Database database = new Database()) {
            assertThat(database.rows()).isEqualTo(committed);
        }
    }

    @Test
    void aFileThatIsNotH2sIsNotChanged() throws IOException {
        String text = "notes\n".repeat(5000);
        Files.writeString(file(), text);

        H2Recovery.recover(file());

        assertThat(file()).hasContent(text);
    }

    @Test
    void theFileGrowsWithItsRowsAndNotWithItsCommits() throws IOException {
        try (Database database = new Database()) {
            database.insert(4000);

            assertThat(Files.size(file())).isLessThan(1_500_000);
        }
    }

    @Test
    void aTransactionStartsOnlyWhenTheOneBeforeHasCommitted() throws InterruptedException {
        try (Database database = new Database()) {
            DriverManagerDataSource connections = new DriverManagerDataSource(url());
            SingleWriter writer = new SingleWriter(connections);
            JdbcTemplate jdbc = new JdbcTemplate(connections);
            CompletableFuture<List<String>> seen = new CompletableFuture<>();
            Thread second =
                    new Thread(() -> writer.executeWithoutResult(transaction -> seen.complete(database.rows())));

            writer.executeWithoutResult(transaction -> {
                jdbc.update("insert into note (text) values ('first')");
                second.start();
                await().until(() -> seen.isDone() || second.getState() == Thread.State.WAITING);
            });
            second.join();

            assertThat(seen).isCompletedWithValue(List.of("first"));
        }
    }

    private Path file() {
        return folder.resolve("test.mv.db");
    }

    private String url() {
        return "jdbc:h2:" + folder.resolve("test") + ";WRITE_DELAY=0;RETENTION_TIME=0";
    }

    private final class Database implements AutoCloseable {

        private final SingleConnectionDataSource connection = new SingleConnectionDataSource(url(), true);
        private final SingleWriter writer = new SingleWriter(connection);
        final JdbcTemplate jdbc = new JdbcTemplate(connection);

        Database() {
            jdbc.execute("create table if not exists note (id bigint generated always as identity primary key,"
                    + " text varchar); create index if not exists by_text on note (text)");
        }

        /** Commits each row by itself. */
        List<String> insert(int count) {
            List<String> rows = IntStream.range(0, count)
                    .mapToObj(row -> Long.toHexString(random.nextLong()))
                    .toList();
            rows.forEach(row -> writer.execute(transaction -> jdbc.update("insert into note (text) values (?)", row)));
            return rows;
        }

        List<String> rows() {
            return jdbc.query("select text from note order by id", (row, n) -> row.getString(1));
        }

        void kill() {
            jdbc.execute("shutdown immediately");
        }

        @Override
        public void close() {
            connection.close();
        }
    }
}
