package gate

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func firmwareStatus(reason string, flash *v1alpha1.Flash) v1alpha1.FirmwareStatus {
	status := v1alpha1.FirmwareStatus{Flash: flash, Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: reason}}}
	if flash != nil && flash.Failure != "" {
		status.State = v1alpha1.FirmwareFailed
	}
	return status
}

func in(phase v1alpha1.FlashPhase) *v1alpha1.Flash {
	return &v1alpha1.Flash{Version: "2", Phase: phase}
}

// withFirmware gives the node a BIOSVersion or a BMCVersion that waits for the gate, and returns what sets its status.
func (n *node) withFirmware(kind string) func(reason string, flash *v1alpha1.Flash) {
	named, ref := metav1.ObjectMeta{Name: n.name}, &v1alpha1.Reference{Name: n.name}
	bios := &v1alpha1.BIOSVersion{ObjectMeta: named, Spec: v1alpha1.BIOSVersionSpec{UnmanagedServerRef: ref}}
	var object client.Object = bios
	status := &bios.Status
	if kind == bmcVersion {
		bmc := &v1alpha1.BMCVersion{ObjectMeta: named, Spec: v1alpha1.BMCVersionSpec{BMCRef: ref}}
		object, status = bmc, &bmc.Status
	}
	*status = firmwareStatus(v1alpha1.ReasonWaitingForGate, nil)
	n.world.Expect(n.world.api.Create(n.world.ctx, object)).To(Succeed())
	return func(reason string, flash *v1alpha1.Flash) {
		n.edit(object, func() { *status = firmwareStatus(reason, flash) })
	}
}

func (n *node) withoutSettings() {
	settings := &v1alpha1.BIOSSettings{ObjectMeta: metav1.ObjectMeta{Name: n.name}}
	n.world.Expect(n.world.api.Delete(n.world.ctx, settings)).To(Succeed())
}

func (n *node) closeGate() {
	var host v1alpha1.UnmanagedServer
	n.edit(&host, func() { closeGate(&host) })
}

func TestAHostIsTakenThroughItsFirmware(t *testing.T) {
	onHost(t, "the image takes longer than the operator may, and the settings follow the boot", func(w *world, n *node) {
		bios := n.withFirmware(biosVersion)
		n.says(v1alpha1.ReasonVersionUpdatePending)
		n.on["open"] = func() error {
			bios(v1alpha1.ReasonFlashing, in(v1alpha1.FlashRunning))
			n.after(20*time.Minute, func() { bios(v1alpha1.ReasonRebootRequired, in(v1alpha1.FlashStaged)); n.closeGate() })
			return nil
		}
		n.on["boot"] = func() error {
			bios(v1alpha1.ReasonCompleted, nil)
			n.after(time.Minute, func() { n.says(v1alpha1.ReasonWaitingForGate) })
			return nil
		}
		w.expect(Applied, "", "hold", "open", "boot", "open", "boot", "release")
	})
	onHost(t, "a staged BIOS that is in the BMC's way is booted first", func(w *world, n *node) {
		n.withoutSettings()
		bmc, bios := n.withFirmware(bmcVersion), n.withFirmware(biosVersion)
		bmc(v1alpha1.ReasonFirmwareStaged, nil)
		bios(v1alpha1.ReasonRebootRequired, in(v1alpha1.FlashStaged))
		n.on["open"] = func() error { n.closeGate(); return nil }
		n.on["boot"] = func() error { bios(v1alpha1.ReasonCompleted, nil); bmc(v1alpha1.ReasonCompleted, nil); return nil }
		w.expect(Applied, "", "hold", "open", "boot", "release")
		w.Expect(n.annotations()).To(BeEmpty())
	})
	onHost(t, "a failed image keeps the maintenance, and gets no opening without a retry", func(w *world, n *node) {
		n.withoutSettings()
		bios := n.withFirmware(biosVersion)
		n.on["open"] = func() error {
			bios(v1alpha1.ReasonUpgradeTaskFailed, &v1alpha1.Flash{Failure: v1alpha1.ReasonUpgradeTaskFailed})
			n.closeGate()
			return nil
		}
		w.expect(Failed, "node a stays in maintenance", "hold", "open")
		w.expect(Failed, "give it the operation retry")
		bios(v1alpha1.ReasonVersionMismatch, &v1alpha1.Flash{Failure: v1alpha1.ReasonVersionMismatch})
		w.expect(Failed, "correct its version or its image")
	})
}

func TestNothingInterruptsAnImage(t *testing.T) {
	for _, c := range []struct {
		kind    string
		phase   v1alpha1.FlashPhase
		outcome Outcome
	}{
		{biosVersion, v1alpha1.FlashRequested, Interrupted},
		{biosVersion, v1alpha1.FlashRunning, Failed},
		{bmcVersion, v1alpha1.FlashStaged, Interrupted},
		{bmcVersion, v1alpha1.FlashVerifying, Failed},
	} {
		onHost(t, c.kind+" "+string(c.phase), func(w *world, n *node) {
			says := n.withFirmware(c.kind)
			n.on["open"] = func() error {
				says(v1alpha1.ReasonConnectionFailed, in(c.phase))
				n.says(v1alpha1.ReasonRebootRequired)
				if c.outcome == Interrupted {
					w.interrupt()
				}
				return nil
			}
			w.expect(c.outcome, c.kind+"/a is installing an image", "hold", "open")
			w.ctx = context.WithoutCancel(w.ctx)
			w.expect(Failed, "1h0m0s of waiting for "+c.kind+"/a to install")
			w.Expect(n.annotations()).To(HaveKey(v1alpha1.MaintenanceReadyAnnotation))

			n.after(time.Minute, func() { says(v1alpha1.ReasonCompleted, nil); n.closeGate() })
			w.expect(Applied, "", "open", "boot", "release")
		})
	}
}

func TestTheHostsOfOneBMCGoTogether(t *testing.T) {
	sharing := func(name string, test func(w *world, a, b *node)) {
		inWorld(t, name, []string{"a", "b"}, func(w *world) {
			a, b := w.nodes["a"], w.nodes["b"]
			var host v1alpha1.UnmanagedServer
			b.edit(&host, func() { host.Spec.BMCRef.Name = "a" })
			a.withoutSettings()
			b.withoutSettings()
			says := a.withFirmware(bmcVersion)
			a.on["open"] = func() error {
				state, _ := b.Inspect(w.ctx)
				w.Expect(state.Held).To(BeTrue(), "the other host is in maintenance before any gate opens")
				time.AfterFunc(10*time.Second, func() { says(v1alpha1.ReasonCompleted, nil); a.closeGate(); b.closeGate() })
				return nil
			}
			b.on["open"] = nothing
			test(w, a, b)
		})
	}
	sharing("whatever the limit", func(w *world, a, b *node) {
		b.State.Locked = "hums"
		b.after(30*time.Second, func() { b.State.Locked = "" })
		w.Expect(w.runAll("a", "b")).To(HaveEach(HaveField("Outcome", Applied)))
		w.Expect([][]string{a.done, b.done}).To(HaveEach(Equal([]string{"hold", "open", "release"})))
	})
	sharing("one alone is refused", func(w *world, _, _ *node) {
		w.expect(Failed, "restarts a BMC that also serves b")
	})
	sharing("no gate opens if one is unfit", func(w *world, a, b *node) {
		b.State.Tenant = true
		w.Expect(w.runAll("a", "b")[0].Detail).To(ContainSubstring("also serves b, which could not be made ready"))
		w.Expect(a.done).To(Equal([]string{"hold", "release"}))
	})
}

func TestARolloutSetsTheOrder(t *testing.T) {
	rolling := func(name string, test func(w *world, a, b *node)) {
		inWorld(t, name, []string{"a", "b"}, func(w *world) {
			set := &v1alpha1.BIOSVersionSet{ObjectMeta: metav1.ObjectMeta{Name: "all"}}
			set.Spec.UnmanagedServerSelector, set.Spec.Rollout = &metav1.LabelSelector{}, &v1alpha1.Rollout{}
			set.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: v1alpha1.ReasonRolloutPaused}}
			w.Expect(w.api.Create(w.ctx, set)).To(Succeed())
			w.nodes["a"].says(v1alpha1.ReasonVersionUpdatePending)
			test(w, w.nodes["a"], w.nodes["b"])
		})
	}
	rolling("a host is begun once its child is there", func(w *world, a, b *node) {
		b.withFirmware(biosVersion)(v1alpha1.ReasonCompleted, nil)
		b.on["boot"] = func() error {
			b.booted()
			time.AfterFunc(time.Second, func() {
				a.says(v1alpha1.ReasonWaitingForGate)
				a.withFirmware(biosVersion)(v1alpha1.ReasonCompleted, nil)
			})
			return nil
		}
		w.Expect(w.runAll("a", "b")).To(HaveEach(HaveField("Outcome", Applied)))
	})
	rolling("one that it never reaches is not called unchanged", func(w *world, _, _ *node) {
		const why = "BIOSVersionSet/all has not started it, and says RolloutPaused"
		w.Expect(w.runAll("a", "b")).To(HaveExactElements(
			And(HaveField("Outcome", NotStarted), HaveField("Detail", HavePrefix(why))),
			And(HaveField("Outcome", Unfinished), HaveField("Boots", 1), HaveField("Detail", HavePrefix(why))),
		))
		w.options.DryRun = true
		w.expect(WouldChange, why)
	})
}
