# Each mutant is a bug that an operator could have. Its edits are to files under operator/internal,
# and each `find` must occur exactly once. `caughtBy` is a bundled scenario that must fail, and
# `saying` is part of the reason, so that a mutant cannot count as caught for some other fault.

- name: no-cache-selector
  edits:
    - {file: scope/manager.go, find: "DefaultLabelSelector: s.selector,", replace: ""}
  caughtBy: caches-hold-only-their-scope
  saying: "it happened: instance"

- name: default-sees-everything
  edits:
    - {file: scope/scope.go, find: 'labels.Parse("!" + v1alpha1.WatchFilterLabel)', replace: "labels.Everything(), nil"}
  caughtBy: shards-on-separate-networks
  saying: "bmc-isolation: instance prod"

- name: uncached-read-past-the-scope
  edits:
    - {file: scope/reader.go, find: " || err == nil && !r.scope.Owns(object)", replace: ""}
    - file: access/target.go
      find: "r.client.Get(ctx, client.ObjectKey{Name: access.BMCSecretRef.Name}"
      replace: "r.client.Live.Get(ctx, client.ObjectKey{Name: access.BMCSecretRef.Name}"
    - {file: scope/manager.go, find: "secretFilter{mgr.GetAPIReader(), s.selector}", replace: "mgr.GetAPIReader()"}
  caughtBy: bmc-to-foreign-secret
  saying: "reason: NotFound"

- name: child-without-the-label
  edits:
    - {file: scope/client.go, find: "c.scope.inherit(parent, child)", replace: ""}
    - {file: scope/client.go, find: "if !c.scope.Owns(child) {", replace: "if false {"}
  caughtBy: shards-on-one-network
  saying: "called create on serverbootconfigurations"

- name: scheduling-across-scopes
  edits:
    - file: scope/client.go
      find: "func copyOf("
      replace: |-
        func (c *Client) ListAll(ctx context.Context, list client.ObjectList) error { return c.Live.source.List(ctx, list) }

        func (c *Client) PatchAny(ctx context.Context, object client.Object, change func()) error {
          before := copyOf(object)
          change()
          return c.writer.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
        }

        func copyOf(
    - {file: controller/serverclaim/bind.go, find: "c.Client.List(ctx, &servers, client.UnsafeDisableDeepCopy)", replace: "c.Client.ListAll(ctx, &servers)"}
    - {file: controller/serverclaim/bind.go, find: "c.Client.Patch(ctx, chosen,", replace: "c.Client.PatchAny(ctx, chosen,"}
  caughtBy: shards-on-one-network
  saying: single-binding

- name: gate-ignored
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "if j.gate.Admits() {", replace: "if true {"}
    - file: controller/lifecycle/gate.go
      find: "if g.IsOurs() {"
      replace: "if g.IsOurs() || !g.IsOpen() {"
  caughtBy: gate-holds-the-bios-write
  saying: the host's gate was closed

- name: gate-never-cleared
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "outcome.Then = gate.Leave", replace: ""}
  caughtBy: gate-holds-the-bios-write
  saying: maintenance-ready is "true", not absent

- name: unmanaged-host-rebooted
  edits:
    - {file: access/host.go, find: "type Unmanaged struct {", replace: "type Unmanaged struct { Power bmc.Power;"}
    - file: access/host.go
      find: "return Unmanaged{System: system,"
      replace: "return Unmanaged{Power: link.Power(system.URI, r.guard(write{link: link, cause: link.holder})), System: system,"
    - file: controller/biossettings/unmanaged.go
      find: "j.forgetSpent()"
      replace: 'j.forgetSpent(); if j.gate.IsOurs() { _ = hardware.Power.Reset(ctx, "ForceRestart") }'
  caughtBy: gate-holds-the-bios-write
  saying: unmanaged-hands-off

- name: staged-values-forgotten
  edits:
    - {file: controller/biossettings/plan.go, find: "maps.Copy(afterBoot, state.Pending)", replace: ""}
  caughtBy: crash-does-not-stage-twice
  saying: accepted the same values in this opening

- name: shared-lease
  edits:
    - {file: scope/manager.go, find: "options.LeaderElectionID = s.LeaseName()", replace: "options.LeaderElectionID = defaultLease"}
  caughtBy: each-shard-elects-its-own-leader
  saying: Lease/default/experimental-f26702e4.ironcore.dev

- name: polling-after-a-relabel
  edits:
    - file: bmc/pool.go
      find: "conn.stop()"
      replace: |-
        conn.stop()
        go func(forgotten *Conn) {
          for range time.Tick(time.Second) {
            _, _ = forgotten.Reader().Systems(context.Background())
          }
        }(newConn(conn.target, p.options, p.registries))
  caughtBy: relabelling-hands-a-server-over
  saying: instance prod

- name: leaked-session
  edits:
    - {file: manager/manager.go, find: "defer pool.Close()", replace: ""}
  caughtBy: discovery-claim-and-release
  saying: no-session-leak

- name: password-differs-from-its-secret
  edits:
    - {file: controller/bmcuser/account.go, find: "a.setPassword(ctx, existing, password)", replace: "a.setPassword(ctx, existing, newPassword(len(password)))"}
  caughtBy: rotation-on-request
  saying: credentials-held
