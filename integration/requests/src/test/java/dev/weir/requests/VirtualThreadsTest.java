package dev.weir.requests;

import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualThreadsTest extends RequestsOnAServer {

    VirtualThreadsTest() {
        super(true);
    }
}
