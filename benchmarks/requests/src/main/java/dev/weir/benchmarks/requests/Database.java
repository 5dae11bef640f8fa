package dev.weir.benchmarks.requests;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;

/** A few connections, and queries that all take the same time. */
interface Database {

    int CONNECTIONS = 12;
    int QUERY_MILLIS = 60;

    /** Queries a second. */
    double CAPACITY = CONNECTIONS * 1000.0 / QUERY_MILLIS;

    void query() throws InterruptedException, SQLException;

    static Database simulated() {
        var connections = new Semaphore(CONNECTIONS, true);
        return () -> {
            connections.acquire();
            try {
                Thread.sleep(QUERY_MILLIS);
            } finally {
                connections.release();
            }
        };
    }

    static Database postgres() {
        String port = requireNonNull(System.getenv("PGPORT"), "PGPORT is not set; run this under pg_virtualenv");
        var connections = new HikariDataSource();
        connections.setJdbcUrl("jdbc:postgresql://localhost:" + port + "/postgres");
        connections.setUsername(System.getenv("PGUSER"));
        connections.setPassword(System.getenv("PGPASSWORD"));
        connections.setMaximumPoolSize(CONNECTIONS);
        return () -> {
            try (Connection connection = connections.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("select pg_sleep(" + QUERY_MILLIS / 1000.0 + ")");
            }
        };
    }
}
