spring.application.name: billing

---
# All that the service needs on Weir, in place of the package billing.spring.
spring.config.activate.on-profile: weir
weir:
  defaults:
    queue-capacity: 10000
  pools:
    pricing:
      max-size: 4
    writes:
      max-size: 4
    jobs:
      type: scheduled
      max-size: 1
