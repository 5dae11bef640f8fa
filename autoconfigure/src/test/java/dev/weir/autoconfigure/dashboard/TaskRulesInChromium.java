package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.PoolSetting;
import dev.weir.Priority;
import dev.weir.TaskRule;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Capping or demoting one task name from its row. */
class TaskRulesInChromium extends InBrowser {

    @Test
    void capsAndDemotesOneNameAndLeavesTheOtherRules() throws IOException {
        try (var app = start(WRITABLE, "weir.pools.orders.tasks=Mail.send: high")) {
            fail(app.pool("orders"), "Report.export");
            browser.open(app.url(PAGE));

            browser.click("#task-names [name=rule]");
            browser.type("#rule [name=maxActive]", "1");
            browser.find("#rule [name=priority]").sendKeys("low");
            app.post(ORDERS, "{\"tasks.Audit.write.maxActive\": 2}");
            browser.screenshot("rule");
            browser.click("#rule .primary");

            browser.sees("#task-names", "Report.export low max-active 1");
            assertThat(app.pool("orders").settings().tasks())
                    .isEqualTo(Map.of(
                            "Report.export", new TaskRule(Priority.LOW, 1),
                            "Mail.send", new TaskRule(Priority.HIGH, null),
                            "Audit.write", new TaskRule(null, 2)));
            await().until(() -> !browser.find("#rule").isDisplayed());
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void aNameThatHasNotRunIsCappedAndListedWhateverItContains() {
        String name = "a: low; b";
        try (var app = start(WRITABLE, "weir.pools.orders.tasks=Mail.send: high")) {
            browser.open(app.url(PAGE));
            browser.click("#rules .note [name=rule]");
            browser.type("#rule [name=task]", name);
            app.post(ORDERS, "{\"tasks.Mail.send.priority\": \"low\"}");
            browser.type("#rule [name=maxActive]", "1" + Keys.ENTER);

            browser.sees("#rules", "Mail.send low", name + " max-active 1", "No task of this name has ended");
            browser.sees("#yaml", "\"[" + name + "]\":\n          max-active: 1");
        }
    }

    @Test
    void aBadCapIsExplainedAndAnEmptyOneLiftsTheCap() {
        try (var app = start(WRITABLE)) {
            app.pool("orders")
                    .reconfigure(settings ->
                            settings.set(PoolSetting.TASKS, Map.of(MARKUP, new TaskRule(Priority.LOW, 1))));
            fail(app.pool("orders"), MARKUP);
            browser.open(app.url(PAGE));
            browser.click("#task-names [name=rule]");
            browser.sees("#rule", MARKUP);
            assertThat(browser.value("#rule [name=maxActive]")).isEqualTo("1");

            browser.type("#rule [name=maxActive]", "0" + Keys.ENTER);
            browser.sees("#rule", "must be 1 or more");
            browser.type("#rule [name=maxActive]", "" + Keys.DELETE + Keys.ENTER);

            await().until(() -> !browser.find("#rule").isDisplayed());
            assertThat(app.pool("orders").settings().tasks())
                    .isEqualTo(Map.of(MARKUP, new TaskRule(Priority.LOW, null)));
            assertThat(browser.script("return document.getElementById('injected')"))
                    .isNull();
        }
    }
}
