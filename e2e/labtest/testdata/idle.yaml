apiVersion: bmclab/v1
kind: Scenario
name: idle
instances: [{name: prod}]
fleet: [{name: stranger}]
steps:
  - never: {request: {bmc: stranger}}
