package dev.weir.benchmarks.requests;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.sql.SQLException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application under test. Its controller knows nothing of any guard. */
@EnableAutoConfiguration
@RestController
class Service {

    static final String TENANT = "X-Tenant";

    private final Database database;

    Service(Environment environment) {
        database = environment.containsProperty("postgres") ? Database.postgres() : Database.simulated();
    }

    /** Prints its port, and runs until its input is closed. */
    public static void main(String[] args) throws IOException, InterruptedException, SQLException {
        var context = SpringApplication.run(Service.class, args);
        context.getBean(Service.class).database.query();
        System.out.println(context.getEnvironment().getProperty("local.server.port"));
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0); // An unguarded server may have minutes of work left.
    }

    @GetMapping("/api/orders")
    String orders() throws InterruptedException, SQLException {
        database.query();
        return "orders";
    }

    @GetMapping("/api/trivial")
    String trivial() {
        return "trivial";
    }

    @GetMapping("/warm-up")
    String warmUp() throws InterruptedException {
        Thread.sleep(10);
        return "warm";
    }

    /** Stands in for a login. */
    @Bean
    @Order(1)
    static Filter login() {
        return (request, response, chain) -> chain.doFilter(
                new HttpServletRequestWrapper((HttpServletRequest) request) {
                    @Override
                    public Principal getUserPrincipal() {
                        return () -> getHeader(TENANT);
                    }
                },
                response);
    }

    @Bean
    @Order(2)
    @ConditionalOnProperty("bulkhead")
    static Filter bulkheads(Environment environment) {
        boolean shared = environment.getRequiredProperty("bulkhead").equals("shared");
        var bulkheads = BulkheadRegistry.of(BulkheadConfig.custom()
                .maxConcurrentCalls(shared ? Database.CONNECTIONS : Database.CONNECTIONS / 2)
                .build());
        return (servletRequest, response, chain) -> {
            var request = (HttpServletRequest) servletRequest;
            if (request.getRequestURI().startsWith("/actuator")) {
                chain.doFilter(request, response);
                return;
            }
            Bulkhead bulkhead = bulkheads.bulkhead(shared ? "all" : request.getHeader(TENANT));
            if (!bulkhead.tryAcquirePermission()) {
                ((HttpServletResponse) response).setStatus(429);
                return;
            }
            try {
                chain.doFilter(request, response);
            } finally {
                bulkhead.onComplete();
            }
        };
    }
}
