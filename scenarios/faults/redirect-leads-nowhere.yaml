apiVersion: bmclab/v1
kind: Scenario
name: redirect-leads-nowhere
description: A BMC that redirects to another address gets a condition, and the other address gets no request.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}, {name: other, enroll: none}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault:
      name: away
      request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}
      status: 307
      headers: {Location: "https://${bmc.other.ip}:${bmc.other.port}/redfish/v1/Systems/1"}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, status: False}}
  - never: {request: {bmc: other}}
  - holds: {object: Server/node-system-0, condition: {type: Ready, message: leads away from the BMC}}
  - name: nor does the token go to the same address in the clear
    fault:
      name: plain
      request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}
      status: 307
      headers: {Location: "http://${bmc.node.ip}:${bmc.node.port}/redfish/v1/Systems/1"}
  - clear: away
  - eventually: {object: Server/node-system-0, condition: {type: Ready, message: "leads away from the BMC, to http://"}}
