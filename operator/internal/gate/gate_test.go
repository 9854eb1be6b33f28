package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func onHost(t *testing.T, name string, test func(*world, *node)) {
	inWorld(t, name, []string{"a"}, func(w *world) { test(w, w.nodes["a"]) })
}

func nothing() error { return nil }

func TestAHostIsTakenThroughItsFlow(t *testing.T) {
	onHost(t, "each step takes an opening, and the power is that of before the first", func(w *world, n *node) {
		n.steps, n.State.Off = 2, true
		w.expect(Applied, "", "hold", "open", "boot", "open", "boot", "power Off", "release")
		w.Expect(n.annotations()).To(BeEmpty())
	})
	onHost(t, "a host that its BMC has seen running is left on, whatever its owner says", func(w *world, n *node) {
		var host v1alpha1.UnmanagedServer
		n.State.Off = true
		n.edit(&host, func() { host.Status.PowerState = v1alpha1.PowerStateOn })
		w.expect(Applied, "so it is left on", "hold", "open", "boot", "release")
	})
	onHost(t, "a dry run passes the operator's warning on", func(w *world, n *node) {
		var settings v1alpha1.BIOSSettings
		n.edit(&settings, func() { settings.Status.Conditions[0].Message = "open it; that fails" })
		w.options.DryRun = true
		w.expect(WouldChange, "for BIOSSettings/a; that fails;")
	})
	onHost(t, "values that take effect at once need no boot", func(w *world, n *node) {
		n.on["open"] = func() error { n.answers(v1alpha1.ReasonApplied); return nil }
		w.expect(Applied, "", "hold", "open", "release")
	})
	onHost(t, "values that never last end the run", func(w *world, n *node) {
		n.steps = 100
		w.expect(Failed, "the values do not last", "hold", "open", "boot", "open", "boot", "open", "boot", "release")
	})
	onHost(t, "a refusal fails the host, and is tried once more by the next run", func(w *world, n *node) {
		n.on["open"] = func() error { n.answers(v1alpha1.ReasonSettingsRefused); return nil }
		w.expect(Failed, "says SettingsRefused", "hold", "open", "release")
		w.Expect(w.progress.String()).NotTo(ContainSubstring("\x1b"))
		w.expect(Applied, "", "hold", "open", "boot", "release")
	})
	onHost(t, "a gate that someone closes is not opened again", func(w *world, n *node) {
		n.on["open"] = func() error { n.answers(v1alpha1.ReasonWaitingForGate); return nil }
		w.expect(Failed, "closed unused", "hold", "open", "release")
	})
	onHost(t, "with no operator the gate is closed", func(w *world, n *node) {
		n.on["open"] = func() error {
			expiry := time.Now().Add(time.Minute).UTC().Format(time.RFC3339Nano)
			w.Expect(n.annotations()).To(HaveKeyWithValue(v1alpha1.GateExpiresAnnotation, expiry))
			return nil
		}
		w.expect(Failed, "waiting for the operator to close the gate", "hold", "open", "release")
		w.Expect(n.annotations()).To(BeEmpty())
	})
	onHost(t, "with no operator, its last word causes no reboot", func(w *world, n *node) {
		n.says(v1alpha1.ReasonRebootRequired)
		n.on["open"] = nothing
		w.expect(Failed, "waiting for the operator to close the gate", "hold", "open")
	})
	onHost(t, "values that a boot does not apply keep the maintenance", func(w *world, n *node) {
		n.on["boot"] = nothing
		w.expect(Failed, "node a stays in maintenance", "hold", "open", "boot")
		w.expect(Applied, "", "open", "boot", "release")
	})
	onHost(t, "a tenant's node is staged only on request", func(w *world, n *node) {
		n.State.Tenant = true
		w.expect(Failed, "serves a tenant")
		w.options.NoReboot = true
		w.expect(Staged, "stays in maintenance", "hold", "open")
	})
	onHost(t, "a dry run writes nothing", func(w *world, n *node) {
		w.options.DryRun, n.State.Busy = true, "cleans"
		w.api = client.NewDryRunClient(w.api) // an opening would still be noted
		w.expect(WouldChange, "would wait for node a, which cleans; would put node a in maintenance; would open the gate")
	})
}

func TestAHostIsLeftAlone(t *testing.T) {
	host, ignore := &v1alpha1.UnmanagedServer{}, []string{v1alpha1.OperationAnnotation, v1alpha1.OperationIgnore}
	for detail, prepare := range map[string]func(*node){
		"UnmanagedServer/a is being moved":       func(n *node) { n.annotate(host, v1alpha1.MovingAnnotation, "x") },
		"BMC/a is being moved":                   func(n *node) { n.annotate(&v1alpha1.BMC{}, v1alpha1.DrainAnnotation, "x") },
		"UnmanagedServer/a has the operation":    func(n *node) { n.annotate(host, ignore...) },
		"BMC/a has the operation ignore":         func(n *node) { n.annotate(&v1alpha1.BMC{}, ignore...) },
		"BIOSSettings/a has the operation":       func(n *node) { n.annotate(&v1alpha1.BIOSSettings{}, ignore...) },
		"someone else has opened its gate":       func(n *node) { n.annotate(host, v1alpha1.MaintenanceReadyAnnotation, "true") },
		"gate-run cannot be read":                func(n *node) { n.annotate(host, v1alpha1.GateRunAnnotation, "{") },
		"may have left another in maintenance":   func(n *node) { n.annotate(host, v1alpha1.GateRunAnnotation, `{"node":"another"}`) },
		"says SettingsValidationFailed":          func(n *node) { n.says(v1alpha1.ReasonSettingsValidationFailed) },
		"(BIOSSettings/a says ConnectionFailed":  func(n *node) { n.says(v1alpha1.ReasonConnectionFailed) },
		"node a is broken":                       func(n *node) { n.State.Unfit = "is broken" },
		"1m0s of waiting for node a, which hums": func(n *node) { n.State.Locked = "hums" },
		"an operator to look at BIOSSettings/a": func(n *node) {
			var settings v1alpha1.BIOSSettings
			n.says(v1alpha1.ReasonApplied)
			n.edit(&settings, func() { settings.Generation++ })
		},
	} {
		onHost(t, detail, func(w *world, n *node) {
			prepare(n)
			before := n.annotations()
			w.expect(Failed, detail)
			w.Expect(fmt.Sprint(n.annotations())).To(Equal(fmt.Sprint(before)))
		})
	}
	onHost(t, "with nothing to change", func(w *world, n *node) {
		n.says(v1alpha1.ReasonApplied)
		w.expect(Unchanged, "")
	})
}

func TestTheNodeChangesUnderARun(t *testing.T) {
	onHost(t, "it begins to clean just before the maintenance", func(w *world, n *node) {
		n.on["hold"] = func() error {
			n.State.Held, n.State.Busy = true, "cleans"
			n.after(30*time.Second, func() { n.State.Busy = "" })
			return nil
		}
		w.expect(Applied, "", "hold", "release", "hold", "open", "boot", "release")
	})
	onHost(t, "it gets a tenant just before the maintenance", func(w *world, n *node) {
		n.on["hold"] = func() error { n.State.Held, n.State.Tenant = true, true; return nil }
		w.expect(Failed, "serves a tenant", "hold", "release")
	})
	onHost(t, "a request meets a lock", func(w *world, n *node) {
		n.on["hold"] = func() error { return ErrLocked }
		n.on["boot"] = n.on["hold"]
		w.expect(Applied, "", "hold", "hold", "open", "boot", "boot", "release")
	})
	onHost(t, "someone else takes the maintenance", func(w *world, n *node) {
		n.State.Off = true
		n.on["boot"] = func() error { n.booted(); n.State.Held, n.State.Unfit = false, "is theirs"; return nil }
		w.expect(Applied, "now node a is theirs; node a is no longer in our maintenance, so its power is not restored", "hold", "open", "boot")
	})
}

func TestARunIsRepeated(t *testing.T) {
	interrupted := func(w *world, n *node) {
		n.State.Off = true
		n.on["boot"] = func() error { n.State.Off = false; w.interrupt(); return nil }
		w.expect(Interrupted, "stays in maintenance", "hold", "open", "boot")
		w.ctx = context.WithoutCancel(w.ctx)
	}
	onHost(t, "a boot that is under way is awaited", func(w *world, n *node) {
		interrupted(w, n)
		n.after(5*time.Minute, n.booted)
		w.expect(Applied, "", "power Off", "release")
	})
	onHost(t, "one that never ends is repeated", func(w *world, n *node) {
		interrupted(w, n)
		w.expect(Applied, "", "open", "boot", "power Off", "release")
	})
	onHost(t, "one that has not switched the node on is not awaited", func(w *world, n *node) {
		interrupted(w, n)
		n.State.Off = true
		w.expect(Applied, "", "open", "boot", "power Off", "release")
		w.Expect(w.progress.String()).NotTo(ContainSubstring("an earlier run has asked for a boot"))
	})
	for name, forbid := range map[string]func(*world, *node){
		"a tenant's power is not restored without the flag": func(_ *world, n *node) { n.State.Tenant = true },
		"nor is any by a run that may not reboot":           func(w *world, _ *node) { w.options.NoReboot = true },
	} {
		onHost(t, name, func(w *world, n *node) {
			interrupted(w, n)
			n.booted()
			forbid(w, n)
			w.options.DryRun = true
			w.expect(WouldChange, "would finish an earlier run")
			w.options.DryRun = false
			w.expect(Applied, "node a was Off before an earlier run", "release")
		})
	}
	onHost(t, "a node that has been out of maintenance keeps the power that it has now", func(w *world, n *node) {
		interrupted(w, n)
		n.State.Held = false
		w.expect(Applied, "", "hold", "open", "boot", "release")
	})
	onHost(t, "a host that a failed reboot left off is switched on, although its values were withdrawn", func(w *world, n *node) {
		n.on["boot"] = func() error { n.State.Failure = "no"; return errors.New("no power") }
		w.expect(Failed, "no power", "hold", "open", "boot")
		n.says(v1alpha1.ReasonApplied)
		w.expect(Applied, "", "power On", "release")
	})
	onHost(t, "deleted settings do not show that nothing is staged", func(w *world, n *node) {
		interrupted(w, n)
		w.Expect(w.api.DeleteAllOf(w.ctx, &v1alpha1.BIOSSettings{})).To(Succeed())
		w.expect(Failed, "stays in maintenance")
	})
}

func TestTwoRunsMeet(t *testing.T) {
	heldBy := func(n *node, holder Process) {
		var host v1alpha1.UnmanagedServer
		n.edit(&host, func() {
			n.world.Expect(setRecord(&host, record{Holder: holder, Until: time.Now().Add(time.Hour)})).To(Succeed())
		})
	}
	onHost(t, "one on another machine is believed until its time is up", func(w *world, n *node) {
		heldBy(n, Process{"there", 7})
		w.expect(Failed, "as process 7 on there")
		time.Sleep(2 * time.Hour)
		w.expect(Applied, "", "hold", "open", "boot", "release")
	})
	onHost(t, "a live one gives way only on request", func(w *world, n *node) {
		heldBy(n, Process{"here", os.Getpid()})
		w.expect(Failed, "add --take-over")
		w.options.TakeOver = true
		w.expect(Applied, "", "hold", "open", "boot", "release")
	})
	onHost(t, "one that has lost the host touches nothing more", func(w *world, n *node) {
		n.on["open"] = func() error { heldBy(n, Process{"there", 7}); return nil }
		w.expect(Failed, "taken the host over", "hold", "open")
		w.Expect(n.annotations()).To(HaveKey(v1alpha1.MaintenanceReadyAnnotation))
	})
}

func TestSeveralHosts(t *testing.T) {
	hosts := []string{"a", "b", "c", "d", "e"}
	outcomes := func(results []Result) (all []Outcome) {
		for _, result := range results {
			all = append(all, result.Outcome)
		}
		return all
	}
	inWorld(t, "no more than the limit are in progress", hosts, func(w *world) {
		w.options.MaxInProgress = 2
		began := time.Now()
		w.Expect(outcomes(w.runAll(hosts...))).To(HaveEach(Applied))
		w.Expect(time.Since(began)).To(Equal(3*time.Minute), "a boot takes a minute of fake time")
	})
	inWorld(t, "a failure lets those in progress finish, and no other begin", hosts, func(w *world) {
		w.options.MaxInProgress = 2
		w.nodes["b"].on["boot"] = func() error { time.Sleep(time.Second); return errors.New("no\npower") }
		results := w.runAll(hosts...)
		w.Expect(outcomes(results)).To(Equal([]Outcome{Applied, Failed, NotStarted, NotStarted, NotStarted}))

		var table strings.Builder
		w.Expect(WriteTable(&table, results[:3])).To(Succeed())
		w.Expect(table.String()).To(MatchRegexp(
			`^HOST +RESULT +BOOTS +TIME +DETAIL\na +Applied +1 +1m0s +-\nb +Failed +0 +1s +no\\npower; .*\nc +NotStarted +0 +0s +-\n$`))
	})
	inWorld(t, "unless asked to keep going", hosts, func(w *world) {
		w.options.KeepGoing, w.nodes["a"].State.Tenant = true, true
		w.Expect(outcomes(w.runAll("a", "b"))).To(Equal([]Outcome{Failed, Applied}))
	})
}
