package dev.weir.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium, from the PATH, reading the page as its user does. */
final class Browser implements AutoCloseable {

    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final ChromeDriver driver;

    Browser() {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--window-size=1280,1560", "--disable-gpu", "--disable-quic")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(TIMEOUT);
    }

    void open(String url) {
        driver.get(url);
    }

    void follow(String link) {
        driver.findElement(By.linkText(link)).click();
    }

    WebElement named(String name) {
        return driver.findElement(By.name(name));
    }

    void type(String field, String text) {
        named(field).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    void answerDialog(boolean yes) {
        Alert dialog = driver.switchTo().alert();
        if (yes) {
            dialog.accept();
        } else {
            dialog.dismiss();
        }
    }

    String text(String selector) {
        return (String) script("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    /** Waits until the element shows all of these. */
    void sees(String selector, String... texts) {
        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(text(selector)).contains(texts));
    }

    /** Waits until the element's table passes the check, and returns it. All its cells are read at one moment. */
    Table seesTable(String selector, Consumer<Table> check) {
        var seen = new AtomicReference<Table>();
        await().atMost(TIMEOUT).untilAsserted(() -> {
            seen.set(table(selector));
            check.accept(seen.get());
        });
        return seen.get();
    }

    @SuppressWarnings("unchecked")
    private Table table(String selector) {
        return new Table((List<List<String>>) script("""
                return [...document.querySelectorAll(arguments[0] + ' tr')]
                    .map(row => [...row.cells].map(cell => cell.innerText))
                """, selector));
    }

    Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void goOffline(boolean offline) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", offline ? List.of("*") : List.of()));
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Whether all of the element is in the window, and nothing covers its middle. */
    boolean isInView(String selector) {
        return (Boolean) script("""
                const element = document.querySelector(arguments[0]);
                const {left, top, right, bottom} = element.getBoundingClientRect();
                return right <= innerWidth && bottom <= innerHeight
                    && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
                """, selector);
    }

    void click(String selector) {
        WebElement element = driver.findElement(By.cssSelector(selector));
        script("arguments[0].scrollIntoView({block: 'center'})", element);
        element.click();
    }

    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
}
