apiVersion: bmclab/v1
kind: Scenario
name: bmc-variables-are-resolved
description: A variable that cannot be read is named and heals by itself, a value arrives as it is, and a secret one is never shown.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged, quirks: if-match-required}
  - {name: other, owner: prod, enroll: unmanaged}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec:
        BMCRef: {name: node}
        version: "7"
        variables:
          - {key: SITE, valueFrom: {configMapKeyRef: {namespace: default, name: site, key: name}}}
          - {key: RACK, valueFrom: {objectFieldRef: {kind: BMC, name: other, fieldPath: "metadata.labels['example.com/rack']"}}}
          - {key: CODE, valueFrom: {secretKeyRef: {namespace: default, name: code, key: $(RACK)}}}
          - {key: TRIES, valueFrom: {fieldRef: {fieldPath: spec.retryPolicy.maxAttempts}}}
        retryPolicy: {maxAttempts: 0}
        settings:
          PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "$(SITE) $(RACK) $(CODE) $(TRIES) $$(SITE)"}'
  - eventually: {object: BMCSettings/tag, condition: {type: Ready}}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound, message: variable SITE}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {other: key}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: InvalidSpec, message: has no key "name"}, within: 10s}
  - name: a value that looks like a variable is not expanded again
    patch: {object: ConfigMap/default/site, merge: {data: {name: $(RACK)}}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: InvalidSpec, message: variable RACK}}
  - label: {object: BMC/other, set: {example.com/rack: r1}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound, message: variable CODE}}
  - name: settings that only read a BMC are no rival for it
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: other}
      spec: {BMCRef: {name: other}, version: "1.0.0"}
  - eventually: {object: BMCSettings/other, condition: {type: Ready}}
  - holds: {object: BMCSettings/other, condition: {type: Ready, status: True}}
  - never: {request: {op: Write}, for: 500ms}

  - fault:
      name: broken
      request: {op: WriteManager}
      status: 500
      body: '{"error": {"message": "cannot store open\"sesame"}}'
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: code}, stringData: {r1: open"sesame}}
  - eventually: {object: BMCSettings/tag, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')", within: 10s}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: InternalServerError, message: cannot store ***}}
  - fault:
      name: refuse
      request: {op: WriteManager}
      status: 400
      body: '{"error": {"message": "will not store open\\\"sesame"}}'
  - clear: broken
  - eventually: {object: BMCSettings/tag, match: {status: {state: Failed}}}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: SettingsRefused, message: will not store ***}}
  - clear: refuse
  - annotate: {object: BMCSettings/tag, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Applied}}, within: 10s}

  - name: the same text without variables needs no write
    patch:
      object: BMCSettings/tag
      merge:
        spec:
          variables: null
          settings:
            PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "\u0024(RACK) r1 open\"sesame 0 \u0024(SITE)"}'
  - eventually: {object: BMCSettings/tag, match: {status: {observedGeneration: 2, state: Applied}}}
  - holds: {request: {op: WriteManager, applied: true}, count: 1}

  - name: a source whose name depends on a variable is watched too
    patch:
      object: BMCSettings/tag
      merge:
        spec:
          variables:
            - {key: SELF, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {key: LATE, valueFrom: {configMapKeyRef: {namespace: default, name: $(SELF), key: name}}}
  - eventually: &late {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound, message: variable LATE}}
  - holds: {<<: *late, for: 500ms}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: tag}, data: {name: late}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, status: True}, within: 10s}
