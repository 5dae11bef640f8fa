package dev.weir.demo.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium, from the PATH. */
final class Browser implements AutoCloseable {

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                // So that Back reads the HTTP cache, as it does once a page has left memory.
                .addArguments("--disable-back-forward-cache");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    void open(String url, int width) {
        resize(width);
        driver.get(url);
    }

    void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 4000, "deviceScaleFactor", 1, "mobile", false));
    }

    void click(String selector) {
        find(selector).click();
    }

    /** Clicks the element, and clicks the same spot again as soon as the other element shows the text. */
    void doubleClick(String selector, String other, String text) {
        Rectangle box = find(selector).getRect();
        int x = box.getX() + box.getWidth() / 2;
        int y = box.getY() + box.getHeight() / 2;
        clickAt(x, y, 1);
        sees(other, text);
        clickAt(x, y, 2);
    }

    private void clickAt(int x, int y, int count) {
        for (String type : List.of("mousePressed", "mouseReleased")) {
            driver.executeCdpCommand(
                    "Input.dispatchMouseEvent",
                    Map.of("type", type, "x", x, "y", y, "button", "left", "clickCount", count));
        }
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    void back() {
        driver.navigate().back();
    }

    /** Closes this tab, and goes to the one that it opened. */
    void switchToNewTab() {
        await().until(() -> driver.getWindowHandles().size() == 2);
        driver.close();
        driver.switchTo().window(driver.getWindowHandles().iterator().next());
    }

    void type(String selector, String text) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    /** Waits until the element shows all of these. */
    void sees(String selector, String... texts) {
        String script = "return document.querySelector(arguments[0])?.innerText ?? ''";
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat((String) driver.executeScript(script, selector))
                        .contains(texts));
    }

    int widthOf(String selector) {
        return find(selector).getRect().getWidth();
    }

    /** Whether the page scrolls sideways. */
    boolean overflows() {
        return (Boolean) driver.executeScript(
                "const page = document.documentElement; return page.scrollWidth > page.clientWidth");
    }

    void screenshot(String selector, String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), find(selector).getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
}
