package billing;

import com.zaxxer.hikari.HikariDataSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.stereotype.Component;

/** A database for each tenant. A thread with no tenant gets the one named {@code default}, without an error. */
@Component("dataSource")
class TenantDataSource extends AbstractRoutingDataSource implements AutoCloseable {

    private final Map<String, HikariDataSource> databases = new HashMap<>();

    TenantDataSource(
            @Value("${billing.url-prefix}") String urlPrefix, @Value("${billing.databases}") List<String> names) {
        for (String name : names) {
            var database = new HikariDataSource();
            database.setJdbcUrl(urlPrefix + name);
            database.setMaximumPoolSize(2);
            databases.put(name, database);
        }
        setTargetDataSources(new HashMap<>(databases));
        setDefaultTargetDataSource(databases.get("default"));
    }

    @Override
    protected Object determineCurrentLookupKey() {
        return Tenant.current();
    }

    @Override
    public void close() {
        databases.values().forEach(HikariDataSource::close);
    }
}
