weir:
  pools:
    product-pages:
      requests: /products/**
      max-size: 150
      deadline: 500ms
    product-detail:
      core-size: 8
      max-size: 32
      growth: threads-first     # lookups block, so a new thread beats a wait
      queue-capacity: 200
      inherit-deadline: true    # also rejects new pages that could not finish by then
      run-timeout: 1s           # takes the thread back from a lookup that hangs
    order-processing:
      max-size: 4
      queue-capacity: 500
    order-retry:
      type: scheduled
      max-size: 1
    reports:
      requests: /reports/**     # each one needs a permit, and stays on its own thread
      max-size: 12
      queue-capacity: 100
      fair-by: mdc:tenant       # tenants that wait get equal thread time
    shipping-labels:
      max-size: 64
      adaptive: true            # finds how many calls the carrier can take at once
  endpoint:
    show-details: true
    mdc-keys: tenant

mall:
  lookup-delay: 20ms            # added to each lookup, in place of the network
  order-retry-interval: 5s
  data-folder: ./data
  incident-time-scale: 1        # 2 makes each incident last twice as long

# Anyone who reaches this port can resize the pools. Secure the actuator before you listen on another address.
server:
  address: 127.0.0.1
management:
  endpoints.web.exposure.include: executors, health, prometheus, network
  endpoint.executors.access: unrestricted

spring:
  application.name: demo-mall-service
  datasource:
    # async: survives an interrupt, which closes an ordinary H2 file. Commits are written at once, and the
    # database stays open while the pools drain. The package `database` makes the file safe against a kill.
    url: jdbc:h2:async:${mall.database-file};WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
    hikari.connection-timeout: 500
  sql.init.mode: always
  mvc.servlet.load-on-startup: 1
  jackson.deserialization.accept-float-as-int: false

---
spring:
  config.activate.on-profile: postgres
  datasource:
    url: jdbc:postgresql://127.0.0.1:${PGPORT:5432}/${PGDATABASE:mall}
    username: ${PGUSER:mall}
    password: ${PGPASSWORD:}

---
spring.config.activate.on-profile: walkthrough
weir.pools.product-detail.max-size: 12
mall.walkthrough-step: 20s

---
spring:
  config.activate.on-profile: fleet
  boot.admin.client.instance.service-host-type: ip    # registers as 127.0.0.1, the only address that it listens on
server.port: 0
mall.visitors: {per-second: 5, length: 30m}
