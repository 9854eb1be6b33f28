apiVersion: bmclab/v1
kind: Scenario
name: caches-hold-only-their-scope
description: Each instance has the API server filter its lists and watches, so no foreign secret reaches its memory.
tags: [sharding]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: rack, owner: prod}, {name: spare, owner: canary}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - never: {api: {verb: [list, watch], kind: [BMCSecret, Secret, BMC, Server, ServerClaim], selector: ""}}
  - holds: {api: {from: prod, verb: watch, kind: BMCSecret, selector: "!metal.ironcore.dev/watch-filter"}}
  - holds: {api: {from: canary, verb: watch, kind: BMCSecret, selector: metal.ironcore.dev/watch-filter=experimental}}
