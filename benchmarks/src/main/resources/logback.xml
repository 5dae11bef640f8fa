<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{30} %mdc %message%n</pattern>
    </encoder>
  </appender>
  <!-- Jetty warns against the bounded queue that every pool is given. -->
  <logger name="org.eclipse.jetty.util.thread" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
