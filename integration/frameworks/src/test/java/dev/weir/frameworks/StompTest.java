package dev.weir.frameworks;

import static dev.weir.frameworks.Replaced.JDK_POOL;
import static dev.weir.frameworks.Replaced.TASK_EXECUTOR;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ApplicationContext;
import org.springframework.messaging.converter.StringMessageConverter;
import org.springframework.messaging.simp.annotation.SubscribeMapping;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketTransportRegistration;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import org.springframework.web.socket.messaging.WebSocketStompClient;

/** Over a WebSocket to Tomcat, with Spring's simple broker. */
class StompTest {

    @EnableWebSocketMessageBroker
    static class Endpoint implements WebSocketMessageBrokerConfigurer {

        /** Done when the server is through with the session, which takes its channels. Only then may the context close. */
        final CompletableFuture<CloseStatus> closed = new CompletableFuture<>();

        @Override
        public void registerStompEndpoints(StompEndpointRegistry registry) {
            registry.addEndpoint("/stomp");
        }

        @Override
        public void configureWebSocketTransport(WebSocketTransportRegistration transport) {
            transport.addDecoratorFactory(handler -> new WebSocketHandlerDecorator(handler) {
                @Override
                public void afterConnectionClosed(WebSocketSession session, CloseStatus status) throws Exception {
                    super.afterConnectionClosed(session, status);
                    closed.complete(status);
                }
            });
        }
    }

    @Controller
    record Chat(Probe probe) {

        @SubscribeMapping("/greeting")
        String greet() {
            return probe.note("hello");
        }
    }

    record Channels(@Qualifier("frames") Executor executor) implements WebSocketMessageBrokerConfigurer {

        @Override
        public void configureClientInboundChannel(ChannelRegistration channel) {
            channel.executor(executor);
        }

        @Override
        public void configureClientOutboundChannel(ChannelRegistration channel) {
            channel.executor(executor);
        }
    }

    @Test
    void declaringAPoolMovesNoFrameToIt() throws Exception {
        Observed seen = application(Chat.class, Endpoint.class)
                .move("exports", JDK_POOL, 1)
                .assertSame(StompTest::subscribe);

        assertThat(seen.threads()).containsOnly("clientInboundChannel");
    }

    @Test
    void theChannelsRunOnAPoolThatTheyAreGiven() throws Exception {
        Observed seen = application(Channels.class, Chat.class, Endpoint.class)
                .move("frames", TASK_EXECUTOR, 2)
                .assertSame(StompTest::subscribe);

        assertThat(seen.threads()).containsOnly("frames");
    }

    @Test
    void aPoolNamedAfterBootsExecutorTakesItsPlace() throws Exception {
        Observed seen = application(Chat.class, Endpoint.class)
                .move("applicationTaskExecutor", TASK_EXECUTOR, 2)
                .move("exports", JDK_POOL, 1)
                .assertSame(StompTest::subscribe);

        assertThat(seen.threads()).containsOnly("applicationTaskExecutor");
    }

    private static Comparison application(Class<?>... beans) {
        return new Comparison(beans)
                .autoConfigure(
                        "WebSocket(Messaging|Servlet)|ServletWebServer(Factory)?Auto|DispatcherServletAuto|JacksonAuto")
                .properties("spring.main.web-application-type=servlet", "server.address=127.0.0.1", "server.port=0");
    }

    private static void subscribe(ApplicationContext context, Probe probe) throws Exception {
        var client = new WebSocketStompClient(new StandardWebSocketClient());
        client.setMessageConverter(new StringMessageConverter());
        var answer = new CompletableFuture<Object>();
        var handler = new StompSessionHandlerAdapter() {
            @Override
            public void handleFrame(StompHeaders headers, Object payload) {
                answer.complete(payload);
            }
        };
        String port = context.getEnvironment().getProperty("local.server.port");
        StompSession session = client.connectAsync("ws://127.0.0.1:" + port + "/stomp", handler)
                .get(60, SECONDS);

        session.subscribe("/greeting", handler);

        assertThat(answer.get(60, SECONDS)).isEqualTo("hello");
        session.disconnect();
        context.getBean(Endpoint.class).closed.get(60, SECONDS);
    }
}
