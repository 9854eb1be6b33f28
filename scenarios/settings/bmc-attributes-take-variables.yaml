apiVersion: bmclab/v1
kind: Scenario
name: bmc-attributes-take-variables
description: Dell attributes take their values from variables, and a password is sent only when it changes.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged, labels: {zone: west}}]

steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: west}, data: {ntp: ntp.example.com, offset: "3600"}}
      - {apiVersion: v1, kind: Secret, metadata: {name: time}, stringData: {bind: first-Secret1}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: time}
        spec:
          BMCRef: {name: node}
          version: "6"
          variables:
            - {key: SELF, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {key: ZONE, valueFrom: {objectFieldRef: {kind: BMC, name: node, fieldPath: "metadata.labels[zone]"}}}
            - {key: NTP, valueFrom: {configMapKeyRef: {namespace: default, name: $(ZONE), key: ntp}}}
            - {key: OFFSET, valueFrom: {configMapKeyRef: {namespace: default, name: $(ZONE), key: offset}}}
            - {key: BIND, valueFrom: {secretKeyRef: {namespace: default, name: $(SELF), key: bind}}}
          settings:
            NTPConfigGroup.1.NTP1: $(ZONE).$(NTP)
            Time.1.TimeZoneOffset: $(OFFSET)
            LDAP.1.BindPassword: $(BIND)
  - eventually: {object: BMCSettings/time, condition: {type: Ready, reason: VersionUpdatePending}}
  - never: {request: {op: Write}}
  - patch: {object: BMCSettings/time, merge: {spec: {version: "7"}}}
  - eventually: {object: BMCSettings/time, match: {status: {state: Applied}}}
  - instance: {name: prod, do: restart}
  - holds: {request: {op: WriteManager}, count: 1, for: 3s}

  - patch: {object: Secret/default/time, merge: {stringData: {bind: second-Secret2}}}
  - eventually: {request: {op: WriteManager, applied: true}, count: 2}
  - patch: {object: ConfigMap/default/west, merge: {data: {offset: "99999"}}}
  - eventually: {object: BMCSettings/time, condition: {type: Ready, reason: SettingsValidationFailed, message: must be at most 46800}}
  - patch: {object: BMCSettings/time, merge: {spec: {settings: {Time.1.TimeZoneOffset: null, LDAP.1.BindPassword: $(BIDN)}}}}
  - eventually: {object: BMCSettings/time, condition: {type: Ready, reason: SettingsValidationFailed, message: $(BIDN) names no variable}, within: 10s}
  - holds: {request: {op: WriteManager}, count: 2}
