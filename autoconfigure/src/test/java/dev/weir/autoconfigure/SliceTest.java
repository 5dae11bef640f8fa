package dev.weir.autoconfigure;

import static dev.weir.autoconfigure.Applications.threadName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.convention.TestBean;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@WebMvcTest(properties = {"weir.pools.orders.max-size=1", "weir.pools.mail.max-size=1"})
@AutoConfigureWeir
@ContextConfiguration(classes = SliceTest.Threads.class)
class SliceTest {

    @TestBean(name = "mail")
    Executor mail;

    static Executor mail() {
        return new SyncTaskExecutor();
    }

    @RestController
    record Threads(
            @Qualifier("orders") Executor orders,
            @Qualifier("mail") Executor mail) {
        @GetMapping("/{pool}")
        String thread(@PathVariable("pool") String pool) {
            return CompletableFuture.supplyAsync(Applications::threadName, pool.equals("mail") ? mail : orders)
                    .join();
        }
    }

    @Test
    void aSliceHasThePools(@Autowired MockMvc mvc) throws Exception {
        assertThat(mvc.perform(get("/orders")).andReturn().getResponse().getContentAsString())
                .startsWith("orders-");
    }

    @Test
    void aTestBeanReplacesAPool(@Autowired MockMvc mvc) throws Exception {
        assertThat(mvc.perform(get("/mail")).andReturn().getResponse().getContentAsString())
                .isEqualTo(threadName());
    }
}
