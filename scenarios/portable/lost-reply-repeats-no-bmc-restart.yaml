apiVersion: bmclab/v1
kind: Scenario
name: lost-reply-repeats-no-bmc-restart
description: A restart of the BMC whose reply is lost is not sent again.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}}
  - fault: {name: lossy, request: {op: ResetManager}, loseReply: true, times: 1}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {request: {op: ResetManager}}
  - eventually: {settled: 3s}
  - holds: {request: {op: ResetManager, applied: true}, count: 1}
