package dev.weir.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoAlertPresentException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.TakesScreenshot;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, found on the PATH, for the tests of the dashboard, the demo and the fleet view. */
public final class Browser implements AutoCloseable {

    /** The longest wait for a page to show something. */
    public static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final ChromeDriver driver;

    /** Opens a window of this size. The arguments are further ones for Chromium. */
    public Browser(int width, int height, String... arguments) {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--window-size=" + width + "," + height, "--disable-gpu", "--disable-quic")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments(arguments);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        driver = new ChromeDriver(service, options);
        driver.manage().timeouts().implicitlyWait(TIMEOUT);
    }

    // Moving about.

    public void open(String url) {
        driver.get(url);
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public void back() {
        driver.navigate().back();
    }

    /** Closes this tab, and goes to the one that it opened. */
    public void switchToNewTab() {
        await().until(() -> driver.getWindowHandles().size() == 2);
        driver.close();
        driver.switchTo().window(driver.getWindowHandles().iterator().next());
    }

    public void follow(String link) {
        driver.findElement(By.linkText(link)).click();
    }

    public void goOffline(boolean offline) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", offline ? List.of("*") : List.of()));
    }

    public void resize(int width, int height) {
        setScreen(width, height, false);
    }

    /** The same, but a narrow screen is a phone's, which lays a page out by its viewport tag. */
    public void emulateDevice(int width, int height) {
        setScreen(width, height, width < 500);
    }

    private void setScreen(int width, int height, boolean mobile) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", mobile));
    }

    // Input.

    public void click(String selector) {
        centred(selector).click();
    }

    /** Two clicks on one spot, as far apart as a person's, whatever is there by the second. */
    public void doubleClick(String selector) {
        new Actions(driver)
                .click(centred(selector))
                .pause(Duration.ofMillis(250))
                .click()
                .perform();
    }

    /** Away from the edges, where the notices lie over the page. */
    private WebElement centred(String selector) {
        WebElement element = find(selector);
        script("arguments[0].scrollIntoView({block: 'center'})", element);
        return element;
    }

    /** Clicks the element, and clicks the same spot again as soon as the other element shows the text. */
    public void doubleClick(String selector, String other, String text) {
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

    public void type(String selector, String text) {
        find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    public void press(CharSequence key) {
        new Actions(driver).sendKeys(key).perform();
    }

    /** Answers the question that the page has asked, and returns it. */
    public String answer(boolean yes) {
        Alert question = await().ignoreException(NoAlertPresentException.class)
                .until(() -> driver.switchTo().alert(), Objects::nonNull);
        String text = question.getText();
        if (yes) {
            question.accept();
        } else {
            question.dismiss();
        }
        return text;
    }

    // Reading the page.

    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    public WebElement named(String name) {
        return driver.findElement(By.name(name));
    }

    public WebElement focused() {
        return driver.switchTo().activeElement();
    }

    public @Nullable String value(String selector) {
        return find(selector).getDomProperty("value");
    }

    public String text(String selector) {
        return read(String.class, "return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    /** Waits until the element shows all of these. */
    public void sees(String selector, String... texts) {
        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(text(selector)).contains(texts));
    }

    /** Waits until the element no longer shows this. */
    public void stopsSeeing(String selector, String text) {
        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(text(selector)).doesNotContain(text));
    }

    /** Whether nothing covers the element's middle, and that is on the screen. */
    public boolean isInView(String selector) {
        return read(Boolean.class, """
                const {x, y, width, height} = arguments[0].getBoundingClientRect();
                return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height / 2));
                """, find(selector));
    }

    /** Whether all of the element is in the window, and nothing covers its middle. */
    public boolean isWhollyInView(String selector) {
        return read(Boolean.class, """
                const element = document.querySelector(arguments[0]);
                const {left, top, right, bottom} = element.getBoundingClientRect();
                return right <= innerWidth && bottom <= innerHeight
                    && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
                """, selector);
    }

    /** How many pixels of the element's content lie beyond its right edge. */
    public long overflow(String selector) {
        return read(Long.class, "return arguments[0].scrollWidth - arguments[0].clientWidth", find(selector));
    }

    public @Nullable Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    private <T> T read(Class<T> type, String script, Object... arguments) {
        return type.cast(Objects.requireNonNull(script(script, arguments)));
    }

    /** What the console has complained of since the last call: exceptions, failed requests, policy violations. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Sends a command of the DevTools protocol. */
    public Map<String, Object> devTools(String command, Map<String, Object> parameters) {
        return driver.executeCdpCommand(command, parameters);
    }

    public void screenshot(String name) throws IOException {
        save(driver, name);
    }

    public void screenshot(String selector, String name) throws IOException {
        save(find(selector), name);
    }

    private static void save(TakesScreenshot subject, String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), subject.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
}
