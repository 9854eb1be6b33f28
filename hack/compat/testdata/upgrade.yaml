# What the released operator is given to do. upgrade_test.go takes it from there.
apiVersion: bmclab/v1
kind: Scenario
name: upgrade
instances: [{name: prod, watchFilter: az-a}]
fleet:
  - {name: claimed, owner: prod, profile: dell}
  - {name: idle, owner: prod, enroll: endpoint}
  - {name: tuned, owner: prod, biosVersion: "2.1"}
  - &unmanaged {name: staged, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *unmanaged, name: open}
  - {<<: *unmanaged, name: in-use}
  - {<<: *unmanaged, name: configured, profile: dell, firmwareVersion: "7"}

faults:
  - {name: busy, request: {bmc: open, op: WriteBIOS}, status: 503}
  - {name: unanswered, request: {bmc: [tuned, in-use], op: WriteBIOS}, holdReply: true}

steps:
  - apply:
      - apiVersion: v1
        kind: Secret
        metadata: {name: web, labels: &shard {metal.ironcore.dev/watch-filter: az-a}}
        stringData: {ignition: "{}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web, labels: *shard}
        spec: {image: "os:1", power: On, serverRef: {name: claimed-system-0}, ignitionSecretRef: {name: web}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: db, labels: *shard}
        spec: {image: "os:1", power: On, serverRef: {name: tuned-system-0}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot, labels: *shard}
        spec: {userName: robot, roleID: Operator, bmcRef: {name: claimed}, rotationPeriod: 1000h}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: ldap, labels: *shard}
        spec: {BMCRef: {name: configured}, version: "7", settings: {LDAP.1.BindPassword: write-only-1, Time.1.TimeZoneOffset: "3600"}}
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: staged, labels: *shard}
        spec: &tune
          unmanagedServerRef: {name: staged}
          version: "2.1"
          settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
      - {<<: *settings, metadata: {name: open, labels: *shard}, spec: {<<: *tune, unmanagedServerRef: {name: open}}}
      - {<<: *settings, metadata: {name: in-use, labels: *shard}, spec: {<<: *tune, unmanagedServerRef: {name: in-use}}}
