package billing;

import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;

/** Writes rows, each with the login and the trace of the thread that wrote it. */
@Service
public class Entries {

    private final JdbcTemplate jdbc;
    private final Tracer tracer;

    public Entries(JdbcTemplate jdbc, Tracer tracer) {
        this.jdbc = jdbc;
        this.tracer = tracer;
    }

    public void write(String invoice, String kind) {
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        Span span = tracer.currentSpan();
        jdbc.update(
                "insert into entry (invoice, kind, login, trace) values (?, ?, ?, ?)",
                invoice,
                kind,
                login == null ? null : login.getName(),
                span == null ? null : span.context().traceId());
    }

    @Async("writes")
    public void writeLater(String invoice, String kind) {
        write(invoice, kind);
    }
}
