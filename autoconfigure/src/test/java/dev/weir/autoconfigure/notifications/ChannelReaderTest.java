package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.properties.WeirSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

/** Only reads configuration: nothing is sent. */
class ChannelReaderTest {

    private static final String URL = "https://hooks.invalid/T0KEN";

    private final MockEnvironment environment = new MockEnvironment().withProperty("HOOK", URL);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "weir.notifications.on-call: {type: dingtalk, url: 'URL'}",
                "weir.notifications.on-call: {Type: DingTalk, URL_: ' URL ', secret: '', enabled: yes}",
                "weir.notifications.on-call: {type: ding-talk, url: '\"URL#top\"'}",
                "weir.notifications: {'[on-call]': {type: DINGTALK, url: '${HOOK}'}, off-duty: {enabled: off, url: '${NONE}'}}"
            })
    void everySpellingGivesTheSameChannel(String yaml) throws IOException {
        assertThat(read(yaml.replaceAll("URL\\b", URL)))
                .isEqualTo(Map.of("on-call", Samples.channel(ChannelType.DINGTALK, URI.create(URL), null)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"WEIR_NOTIFICATIONS_ON_CALL_URL", "WEIR_NOTIFICATIONS_ONCALL_URL"})
    void aVariableOverridesTheFile(String variable) throws IOException {
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("env", Map.of(variable, URL)));

        assertThat(read("weir.notifications.on-call: {type: slack, url: unset}"))
                .isEqualTo(Map.of("on-call", Samples.channel(ChannelType.SLACK, URI.create(URL), null)));
    }

    @Test
    void aVariableReplacesAListAndAddsToTheHeaders() throws IOException {
        Map<String, Object> variables = Map.of(
                "WEIR_NOTIFICATIONS_ON_CALL_POOLS", "mail, audit",
                "WEIR_NOTIFICATIONS_ON_CALL_KINDS_0", "SLOW_TASK",
                "WEIR_NOTIFICATIONS_ON_CALL_HEADERS_AUTHORIZATION", "new",
                "WEIR_NOTIFICATIONS_ON_CALL_HEADERS_X_KEY_TYPE", "key");
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("env", variables));

        ChannelProperties channel = read("""
                        weir.notifications.on-call:
                          {type: webhook, url: '${HOOK}', pools: [a, b, c], kinds: [stalled, stuck], headers: {Authorization: old, X-Team: ops}}
                        """).get("on-call");

        assertThat(channel.pools()).containsExactly("mail", "audit");
        assertThat(channel.kinds()).containsExactly("slow-task");
        assertThat(channel.headers()).isEqualTo(Map.of("AUTHORIZATION", "new", "X-KEY-TYPE", "key", "X-Team", "ops"));
        var credentials = new Credentials(environment);
        assertThat(List.copyOf(variables.keySet()))
                .allSatisfy(name -> assertThat(credentials.areIn(name, "")).isEqualTo(name.contains("HEADERS")));
    }

    @Test
    void anEmptyHeadingAndPoolsWithLikeNamesAreNoChannels() throws IOException {
        assertThat(
                        read(
                                "weir: {notifications: {}, pools: {notifications: {max-size: 2}, url: null, headers: {tasks.headers.max-active: 1}}}"))
                .isEmpty();
        assertThat(WeirSettings.from(environment).pools()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            weir.notifications.a: {type: slak, url: 'URL'}                    | a.type is invalid: must be one of slack, dingtalk, wecom, feishu, webhook
            weir.notifications.a: {type: 'URL', url: slack}                   | a.type is invalid: must be one of
            weir.notifications.a: {url: 'URL'}                                | channel 'a' has no type; it is one of slack
            weir.notifications.a: {type: slack}                               | channel 'a' has no url; to turn the channel off
            weir.notifications.a: {type: slack, url: '${NONE:}'}              | channel 'a' has no url
            weir.notifications.a: {type: slack, uri: 'URL'}                   | a.uri is invalid: unknown key; weir.notifications.<name> takes [type, url
            weir.notifications.a: {type: slack, url:URL}                      | unknown key
            weir.notifications.a: 'URL'                                       | unknown key
            weir.notifications: {type: slack, url: 'URL'}                     | unknown key
            weir.notifications: [{type: slack, url: 'URL'}]                   | is no list
            weir.notification.a: {webhook: 'URL'}                             | belongs under weir.notifications.<name>
            weir.alerts.a: {url: 'URL'}                                       | belongs under weir.notifications.<name>
            weir.pools.p.notifications.a: {secret: T0KEN}                     | belongs under weir.notifications.<name>
            spring.weir.notifications.a: {type: slack, url: 'URL'}            | belongs under weir.notifications.<name>
            weir.notifications.a: {type: slack, url: 'URL/${NONE}'}           | cannot fill the placeholders [NONE]
            weir.notifications.a: {type: slack, url: 'URL x'}                 | is no URL: Illegal character in path at index 27
            weir.notifications.a: {type: slack, url: hooks.invalid/T0KEN}     | must start with https://
            weir.notifications.a: {type: slack, url: 'https://a_b/T0KEN'}     | a valid host and port
            weir.notifications.a: {type: slack, url: 'https://a:99999/T0KEN'} | a valid host and port
            weir.notifications.a: {type: slack, url: 'https://me:T0KEN@a/'}   | no user name or password
            weir.notifications.a: {type: wecom, url: 'URL', secret: T0KEN}    | wecom takes no secret
            weir.notifications.a: {type: slack, url: 'URL', enabled: maybe}   | must be true or false
            weir.notifications.a: {type: slack, url: 'URL', kinds: [staled]}  | each must be one of deadlock, starvation
            weir.notifications.a: {type: slack, url: 'URL', pools: {a: b}}    | unknown key
            weir.notifications.a: {type: slack, url: ['URL']}                 | unknown key
            weir.notifications.a: {type: slack, url: 'URL', dashboard: /a}    | dashboard is invalid: must start with https://
            weir.notifications.a: {type: slack, url: 'URL', headers.A: T0KEN} | only a webhook takes headers
            weir.notifications.a: {type: webhook, url: 'URL', headers: T0KEN} | a name and a value for each header
            weir.notifications.a: {type: webhook, url: 'URL', headers: ['A: T0KEN']}       | a name and a value for each header
            weir.notifications.a: {type: webhook, url: 'URL', headers: {Bearer T0KEN}}     | a name and a value for each header
            weir.notifications.a: {type: webhook, url: 'URL', headers: {A:T0KEN}}          | a name and a value for each header
            weir.notifications.a: {type: webhook, url: 'URL', headers: {host: T0KEN}}      | this header cannot be set
            weir.notifications.a: {type: webhook, url: 'URL', headers: {A: "T0KEN\\nB: c"}} | one line of ASCII
            weir.alerts.a: {headers: {Authorization: T0KEN}}                  | belongs under weir.notifications.<name>
            weir.notifications: {a-b: {url: 'URL'}, aB: {url: 'URL/2'}}       | sets the same key to another value
            """)
    void aMistakeIsRefusedWithItsPlaceAndWithoutItsValue(String yaml, String message) {
        assertThatExceptionOfType(InvalidChannelException.class)
                .isThrownBy(() -> read(yaml.replace("URL", URL)))
                .withMessageContainingAll(message, "application.yml] - 1:")
                .withMessageNotContaining("T0KEN")
                .withNoCause();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aFailedStartShowsTheProblemAndNeitherTheUrlNorAStackTrace(CapturedOutput output) {
        assertThatThrownBy(() -> new SpringApplicationBuilder(WeirAutoConfiguration.class, Imported.class)
                        .web(WebApplicationType.NONE)
                        .lazyInitialization(true)
                        .run("--weir.notifications.ops.type=slack", "--weir.notifications.ops.ulr=" + URL))
                .hasRootCauseInstanceOf(InvalidChannelException.class);

        assertThat(output)
                .contains("APPLICATION FAILED TO START", "weir.notifications.ops.ulr is invalid: unknown key")
                .doesNotContain("T0KEN", "\tat ");
    }

    @ImportAutoConfiguration(NotificationsAutoConfiguration.class)
    static class Imported {}

    @Test
    void theManualListsTheKeysAndItsExampleIsAccepted() throws IOException {
        String manual = Files.readString(Path.of("../docs/notifications.md"));

        assertThat(ChannelKey.KEYS).allSatisfy(key -> assertThat(manual).contains("| `" + key + "` |"));
        assertThat(read(manual.split("```(yaml)?", -1)[1].replaceAll("\\$\\{\\w+}", URL)))
                .hasSize(2);
    }

    /** The pools' keys are read first, as at start-up. */
    private Map<String, ChannelProperties> read(String yaml) throws IOException {
        var file = new ByteArrayResource(yaml.getBytes(UTF_8), "application.yml");
        new YamlPropertySourceLoader().load("file", file).forEach(environment.getPropertySources()::addLast);
        WeirSettings.from(environment);
        return ChannelReader.read(environment);
    }
}
