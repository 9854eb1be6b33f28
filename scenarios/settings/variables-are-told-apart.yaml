apiVersion: bmclab/v1
kind: Scenario
name: variables-are-told-apart
description: A variable comes from the namespace that it names, each secret one is hidden, and one value is sent to each key that has it.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - fault: {name: refuse, request: {op: WriteManager}, status: 400, body: '{"error": {"message": "neither First-pass-1 nor Second-pass-2"}}'}
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: site}, data: {name: kube-public}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-public, name: site}, data: {name: west}}
      - {apiVersion: v1, kind: Secret, metadata: {namespace: default, name: code}, stringData: {code: First-pass-1, empty: ""}}
      - {apiVersion: v1, kind: Secret, metadata: {namespace: kube-public, name: code}, stringData: {code: Second-pass-2}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec:
          BMCRef: {name: node}
          version: "7"
          variables:
            - {key: SPACE, valueFrom: {configMapKeyRef: {namespace: default, name: site, key: name}}}
            - {key: SITE, valueFrom: {configMapKeyRef: {namespace: $(SPACE), name: site, key: name}}}
            - {key: FIRST, valueFrom: {secretKeyRef: {namespace: default, name: code, key: code}}}
            - {key: EMPTY, valueFrom: {secretKeyRef: {namespace: default, name: code, key: empty}}}
            - {key: SECOND, valueFrom: {secretKeyRef: {namespace: kube-public, name: code, key: code}}}
          settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "$(SITE) $(FIRST) $(SECOND)$(EMPTY)"}'}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Failed}}, within: 10s}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: SettingsRefused, message: "neither *** nor ***"}}
  - clear: refuse
  - patch: {object: BMCSettings/tag, merge: {spec: {settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "$(SITE)$(EMPTY)"}'}}}}
  - eventually: &applied {object: BMCSettings/tag, match: {status: {state: Applied}}, expr: object.status.observedGeneration == object.metadata.generation}
  - holds: {request: {op: WriteManager, body: {ServiceIdentification: west}}, count: 1}
  - patch: {object: ConfigMap/kube-public/site, merge: {data: {name: east}}}
  - eventually: {request: {op: WriteManager, body: {ServiceIdentification: east}}, within: 10s}
  - patch:
      object: BMCSettings/tag
      merge: {spec: {settings: {POST /redfish/v1/EventService/Subscriptions: &alerts '{"Destination": "https://192.0.2.1/alerts"}'}}}
  - eventually: *applied
  - patch: {object: BMCSettings/tag, merge: {spec: {settings: {POST /redfish/v1/EventService/Subscriptions/: *alerts}}}}
  - eventually: *applied
  - holds: {request: {op: Subscribe}, count: 2}
