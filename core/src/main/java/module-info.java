/** Named, bounded thread pools in which no future hangs and no failure is silent. */
module dev.weir {
    requires java.management;
    requires jdk.unsupported;
    requires org.slf4j;
    requires static transitive org.jspecify;

    exports dev.weir;
}
