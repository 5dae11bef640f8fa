package dev.weir.requests;

class PlatformThreadsTest extends RequestsOnAServer {

    PlatformThreadsTest() {
        super(false);
    }
}
