spring:
  application.name: shop
  cloud.config.enabled: false
  security.user: {name: ann, password: secret, roles: OPS}

management:
  endpoints.web.exposure.include: executors, health, prometheus, refresh
  endpoint:
    executors.access: unrestricted
    health.show-details: always

weir:
  defaults:
    queue-capacity: 200
  pools:
    order-intake:
      max-size: 2
      propagate-context: true
    mail:
      max-size: 1
    jobs:
      type: scheduled
      max-size: 1
