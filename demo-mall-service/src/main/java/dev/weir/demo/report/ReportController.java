package dev.weir.demo.report;

import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

/** A plain blocking controller. It knows no pool: {@code requests} in {@code application.yml} puts it under one. */
@RestController
class ReportController {

    private final Ledgers ledgers;

    ReportController(Ledgers ledgers) {
        this.ledgers = ledgers;
    }

    @GetMapping("/reports/summary")
    SalesReport summary(@RequestAttribute("tenant") String tenant) throws InterruptedException {
        ledgers.read(tenant, Duration.ofMillis(20));
        return new SalesReport(tenant, "day");
    }

    @GetMapping("/reports/export")
    SalesReport export(@RequestAttribute("tenant") String tenant) throws InterruptedException {
        ledgers.read(tenant, Duration.ofMillis(300));
        return new SalesReport(tenant, "year");
    }

    record SalesReport(String tenant, String period) {}
}
