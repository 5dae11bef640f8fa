package dev.weir.requests

import dev.weir.Limited
import kotlinx.coroutines.delay
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

class KotlinTest {

    @RestController
    class Greetings {
        @GetMapping("/api/plain")
        fun plain(@RequestParam name: String = "world") = "hello $name"

        @GetMapping("/api/suspending")
        suspend fun suspending(): String {
            delay(1)
            return "hello again"
        }
    }

    open class Suspending {
        @Limited("api")
        open suspend fun load() = delay(1)
    }

    @Test
    fun defaultArgumentsAndSuspendingFunctionsStillWork() {
        Service(listOf(Greetings::class.java)).use { service ->
            assertThat(service.get("/api/plain").body()).isEqualTo("hello world")
            assertThat(service.get("/api/suspending").body()).isEqualTo("hello again")
            assertThat(service.api().snapshot().tasks().succeeded()).isEqualTo(2)
        }
    }

    @Test
    fun aSuspendingFunctionCannotBeLimited() {
        assertThatThrownBy { Service(listOf(Suspending::class.java)) }.hasMessageContaining("would escape the limit")
    }
}
