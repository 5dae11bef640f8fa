package dev.weir.autoconfigure.beans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.verify;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.Applications;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.mockito.Answers;
import org.mockito.ArgumentMatchers;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

/** An application's tests can replace a pool as they would any bean. */
@SpringBootTest(
        classes = {WeirAutoConfiguration.class, MockedPoolTest.Mail.class},
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {"weir.pools.mocked.max-size=1", "weir.pools.spied.max-size=1", "weir.pools.mail.max-size=1"})
class MockedPoolTest {

    @MockitoBean(name = "mocked", answers = Answers.RETURNS_SELF)
    ManagedExecutor mocked;

    @MockitoSpyBean("spied")
    ManagedExecutor spied;

    @MockitoBean("mail")
    Executor mail;

    @EnableAsync
    static class Mail {
        @Async("mail")
        public void send() {}

        @Async("mocked")
        public void audit() {}
    }

    @Test
    void aMockReceivesAsyncMethods(@Autowired Mail service) {
        service.send();

        verify(mail).execute(any());
    }

    @Test
    void aMockOfThePoolsOwnTypeDoesSoIfItsViewsAreItself(@Autowired Mail service) {
        service.audit();

        verify(mocked).submit(ArgumentMatchers.<Callable<Object>>any());
    }

    @Test
    void aMockIsLeftOutOfTheRegistry(@Autowired ExecutorRegistry registry) {
        assertThat(mockingDetails(mocked).isMock()).isTrue();
        assertThat(registry.all()).extracting(ManagedExecutor::name).containsExactly("spied");
    }

    @Test
    void aSpyStillRunsTasks() {
        Supplier<String> task = Applications::threadName;

        assertThat(spied.supplyAsync(task).join()).startsWith("spied-");
        verify(spied).supplyAsync(task);
    }
}
