package dev.weir.demo.database;

import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Simulates kills and pauses. {@code KillAndRestart} has real ones. */
@Tag("slow")
class H2FileTest {

    private static final int BLOCK = 4096;

    @TempDir
    Path folder;

    private final Random random = new Random(1);

    @Test
    void everyCommitIsFoundAfterEachOfManyKills() throws IOException {
        List<String> committed = new ArrayList<>();
        for (int kill = 0; kill < 30; kill++) {
            H2Recovery.recover(file());
            try (Database database = new Database()) {
                assertThat(database.rows()).as("after kill %d", kill).isEqualTo(committed);
                committed.addAll(database.insert(random.nextInt(12)));
                database.pause();
                committed.addAll(database.insert(random.nextInt(6)));
                database.kill();
            }
        }
    }

    @Test
    void everyCommitIsFoundAfterAnOrderlyStop() throws IOException {
        for (int round = 0; round < 40; round++) {
            Files.deleteIfExists(file());
            List<String> committed = new ArrayList<>();
            for (int start = 0; start < 3; start++) {
                H2Recovery.recover(file());
                try (Database database = new Database()) {
                    assertThat(database.rows()).as("round %d", round).isEqualTo(committed);
                    database.jdbc.execute("set retention_time 0");
                    committed.addAll(database.insert(random.nextInt(start == 0 ? 40 : 3)));
                    if (start == 0) {
                        database.jdbc.execute("shutdown immediately");
                    }
                }
            }
        }
    }

    @Test
    void commitsThatAnEarlierCrashLostDoNotReplaceLaterOnes() throws IOException {
        for (int round = 0; round < 40; round++) {
            Files.deleteIfExists(file());
            try (Database database = new Database()) {
                database.insert(5 + random.nextInt(40));
                database.pause();
                database.insert(2 + random.nextInt(20));
                database.kill();
            }
            List<String> committed;
            try (Database withoutRecovery = new Database()) {
                withoutRecovery.jdbc.update("update note set text = 'later' where id = 1");
                committed = withoutRecovery.rows();
                if (random.nextInt(4) > 0) {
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
        List<String> committed = new ArrayList<>();
        for (int kill = 0; kill < 30; kill++) {
            byte[] before;
            H2Recovery.recover(file());
            try (Database database = new Database()) {
                committed.addAll(database.insert(1 + random.nextInt(12)));
                database.pause();
                committed.addAll(database.insert(1 + random.nextInt(3)));
                before = Files.readAllBytes(file());
                database.jdbc.update("update note set text = repeat('x', 5000) where id = 1");
                database.kill();
            }
            // Of that update, keep only the first block that it wrote after the file's header.
            byte[] after = Files.readAllBytes(file());
            byte[] cut = Arrays.copyOf(before, Math.max(before.length, after.length));
            int first = 2 * BLOCK + Arrays.mismatch(cut, 2 * BLOCK, after.length, after, 2 * BLOCK, after.length);
            System.arraycopy(after, first, cut, first, BLOCK - first % BLOCK);
            Files.write(file(), cut);

            H2Recovery.recover(file());

            try (Database database = new Database()) {
                assertThat(database.rows()).as("after kill %d", kill).isEqualTo(committed);
            }
        }
    }

    /** The next commit may take such a chunk's space, and be killed while the header still says "clean". */
    @Test
    void anOverwrittenDeadChunkLosesNothingAfterAnOrderlyStop() throws IOException {
        int overwritten = 0;
        for (int inserts = 1; inserts <= 8; inserts++) {
            Files.deleteIfExists(file());
            List<String> committed;
            try (Database database = new Database()) {
                // These rows never change, so there is an old commit that H2 could fall back to.
                database.jdbc.execute(
                        "create table product as select repeat('p', 100) name from system_range(1, 2000)");
                committed = database.insert(inserts);
            }
            byte[] bytes = Files.readAllBytes(file());
            for (int block : newestDeadChunk().stream().toList()) {
                Arrays.fill(bytes, block * BLOCK, (block + 1) * BLOCK, (byte) 0);
                overwritten++;
            }
            Files.write(file(), bytes);

            H2Recovery.recover(file());

            try (Database database = new Database()) {
                assertThat(database.rows()).as("%d inserts", inserts).isEqualTo(committed);
            }
        }
        assertThat(overwritten).isPositive();
    }

    /** Its first block, if the last commit lists a chunk that has no live pages. */
    private Optional<Integer> newestDeadChunk() {
        try (MVStore store =
                new MVStore.Builder().fileName(file().toString()).readOnly().open()) {
            return store.getLayoutMap().values().stream()
                    .filter(entry -> entry.contains(",livePages:0,"))
                    .map(DataUtils::parseMap)
                    .max(comparingInt(chunk -> Integer.parseInt(chunk.get("version"), 16)))
                    .map(chunk -> Integer.parseInt(chunk.get("block"), 16));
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
            database.jdbc.execute("set retention_time 0");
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
        return "jdbc:h2:" + folder.resolve("test") + ";WRITE_DELAY=0";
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

        /** Frees the space of dead chunks, as the first commit after 45 seconds does. */
        void pause() {
            MVStore store = jdbc.execute(SingleWriter::store);
            int retentionTime = store.getRetentionTime();
            store.setRetentionTime(0);
            store.executeFilestoreOperation(store.getFileStore()::dropUnusedChunks);
            store.setRetentionTime(retentionTime);
        }

        /** Leaves the file as it is now. Even {@code shutdown immediately} may write a chunk. */
        void kill() throws IOException {
            byte[] bytes = Files.readAllBytes(file());
            jdbc.execute("shutdown immediately");
            Files.write(file(), bytes);
        }

        @Override
        public void close() {
            connection.close();
        }
    }
}
