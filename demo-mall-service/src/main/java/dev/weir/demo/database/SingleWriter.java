package dev.weir.demo.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionCallback;
import org.springframework.transaction.support.TransactionOperations;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs one transaction at a time on an H2 file. Every write must go through it. Reads do not wait for it.
 *
 * <p>A commit saves all tables, indexes and undo logs, each as it is at a slightly different moment. That races with any
 * other transaction, and can save half of it with nothing to undo it by. So the lock is held until the commit is written.
 *
 * <p>H2 compacts its file on a background thread, which {@code WRITE_DELAY=0} switches off. Without compaction each full
 * page keeps the whole of the commit that last wrote it, so this class compacts between transactions.
 */
final class SingleWriter implements TransactionOperations {

    private static final int TRANSACTIONS_PER_COMPACTION = 100;
    private static final int TARGET_FILL_PERCENT = 50;
    private static final int BYTES_PER_COMPACTION = 256 * 1024;

    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;

    /** Fair, so that a flood of new orders does not starve their processing. */
    private final Lock lock = new ReentrantLock(true);

    /** Guarded by {@link #lock}. */
    private long started;

    SingleWriter(DataSource dataSource) {
        this.transactions = new TransactionTemplate(new JdbcTransactionManager(dataSource));
        this.jdbc = new JdbcTemplate(dataSource);
    }

    @Override
    public <T extends @Nullable Object> T execute(TransactionCallback<T> action) {
        lock.lock();
        try {
            // Before the transaction, so that a failure here is not reported for an order that was saved.
            if (started++ % TRANSACTIONS_PER_COMPACTION == 0) {
                jdbc.execute(SingleWriter::store).compact(TARGET_FILL_PERCENT, BYTES_PER_COMPACTION);
            }
            return transactions.execute(action);
        } finally {
            lock.unlock();
        }
    }

    /** H2 has no SQL for compacting an open file. */
    static MVStore store(Connection connection) throws SQLException {
        SessionLocal session =
                (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
        return session.getDatabase().getStore().getMvStore();
    }
}
