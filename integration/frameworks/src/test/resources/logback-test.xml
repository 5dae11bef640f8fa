<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{30}: %msg%n%ex{5}</pattern>
    </encoder>
  </appender>

  <!-- The brokers and their clients. What they log depends on timing, and on no executor of the application's. -->
  <logger name="kafka" level="OFF"/>
  <logger name="state.change.logger" level="OFF"/>
  <logger name="org.apache.kafka" level="OFF"/>
  <logger name="org.apache.activemq" level="OFF"/>
  <logger name="org.apache.qpid" level="OFF"/>
  <!-- Tomcat looks for leaked threads while those of Spring's executors may still be ending. -->
  <logger name="org.apache.catalina.loader" level="OFF"/>

  <logger name="dev.weir" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
