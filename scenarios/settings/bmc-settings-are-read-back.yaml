apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-are-read-back
description: A BMC that drops a value fails its settings within their retries, and lists are compared item by item.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms, --default-failed-auto-retry-count=2]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: deaf, request: {op: WriteManager}, status: 204}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: time}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["a", "b"]}}'}
  - eventually: {object: BMCSettings/time, condition: {type: Ready}}
  - holds: {object: BMCSettings/time, condition: {type: Ready, reason: SettingsRefused, message: did not keep}}
  - eventually: {object: BMCSettings/time, match: {status: {failedAttempts: 3}}}
  - holds: {request: {op: WriteManager}, count: 3, for: 800ms}
  - name: a new spec starts the count again, and its policy replaces the flag
    patch: {object: BMCSettings/time, merge: {spec: {retryPolicy: {maxAttempts: 0}}}}
  - eventually: &done
      object: BMCSettings/time
      expr: object.status.observedGeneration == object.metadata.generation && object.status.state in ['Applied', 'Failed']
  - holds: {object: BMCSettings/time, match: {status: {state: Failed, failedAttempts: 1}}, for: 800ms}
  - clear: deaf

  - name: a conflict may pass, so it is no failure
    fault: {name: busy, request: {op: WriteManager}, status: 409, times: 1}
  - annotate: {object: BMCSettings/time, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BMCSettings/time, match: {metadata: {annotations: null}, status: {state: Applied, failedAttempts: 1}}, within: 10s}
  - holds: {request: &written {op: WriteManager, applied: true}, count: 1}

  - name: another order
    patch:
      object: BMCSettings/time
      merge: {spec: {settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["b", "a"]}}'}}}
  - eventually: *done
  - holds: {request: *written, count: 2}
  - name: a shorter list
    patch:
      object: BMCSettings/time
      merge: {spec: {settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["b"]}}'}}}
  - eventually: *done
  - holds: {request: *written, count: 3}

  - name: padding is no difference
    fault:
      name: padded
      request: &read {op: Read, path: /redfish/v1/Managers/BMC/NetworkProtocol}
      merge: {NTP: {NTPServers: [b, "", null]}}
  - eventually: {request: *read, since: padding is no difference, count: {min: 3}}
  - holds: {request: *written, count: 3, for: 500ms}
  - clear: padded
  - name: drift is put right
    fault: {name: drift, request: *read, merge: {NTP: {NTPServers: [c]}}, times: 1}
  - eventually: {request: *written, count: 4}
