package lifecycle_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

const finalizer = "example.com/change"

// world is a change of one Server, whose hardware is a script.
type world struct {
	*WithT
	*controllertest.Cluster
	change *v1alpha1.BIOSSettings
	server *v1alpha1.Server

	due      lifecycle.Due
	verdict  func(lifecycle.Status) loop.Outcome
	readErr  error
	writeErr error
	left     string
	// calls has what the lifecycle asked of the hardware.
	calls []string
}

func newWorld(t *testing.T) *world {
	w := &world{WithT: NewWithT(t), due: lifecycle.Write, server: &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "host"}}}
	w.change = &v1alpha1.BIOSSettings{ObjectMeta: metav1.ObjectMeta{Name: "change"}}
	w.Cluster = controllertest.New(t, w.server, w.change)
	w.Add(func(ctx context.Context, mgr manager.Manager) error {
		reconciler := &loop.Loop[v1alpha1.BIOSSettings, *v1alpha1.BIOSSettings]{Client: w.Client, Pace: w.Pace(), Pass: w.pass}
		return errors.Join(lifecycle.AddIndex(ctx, mgr.GetFieldIndexer()), reconciler.Builder(mgr).Complete(reconciler))
	})
	return w
}

func (w *world) pass(ctx context.Context, change *v1alpha1.BIOSSettings) (loop.Outcome, error) {
	target, status := &v1alpha1.Server{ObjectMeta: metav1.ObjectMeta{Name: "host"}}, &change.Status
	run := &lifecycle.Run{Lifecycle: lifecycle.Lifecycle{Client: w.Client, Namespace: "default"}, Fields: lifecycle.Fields{
		Status: lifecycle.Status{
			Object: change, State: &status.State, FailedAttempts: &status.FailedAttempts, ObservedGeneration: &status.ObservedGeneration,
			ForgetProgress: func() {},
		},
		Finalizer: finalizer, Target: target, TargetName: "host", Lock: &target.Spec.BIOSSettingsRef, RetryPolicy: change.Spec.RetryPolicy,
		Maintenances: lifecycle.MaintenanceFields{
			OwnName: func(string) string { return "own" },
			Unname:  func(*v1alpha1.ServerMaintenance) { change.Spec.ServerMaintenanceRef = nil },
		},
	}}
	if ref := change.Spec.ServerMaintenanceRef; ref != nil {
		run.Maintenances.Named = append(run.Maintenances.Named, *ref)
	}
	return run.Pass(ctx, scripted{w, run})
}

type scripted struct {
	*world
	run *lifecycle.Run
}

func (s scripted) Applied() string     { return "done" }
func (s scripted) Interruptible() bool { return s.due != lifecycle.Activate }

func (s scripted) Abandon(context.Context) (string, error) { return s.left, nil }

func (s scripted) Rivals(ctx context.Context) ([]lifecycle.Object, error) {
	var all v1alpha1.BIOSSettingsList
	err := s.Client.List(ctx, &all)
	return scope.ItemsOf[lifecycle.Object](&all), err
}

func (s scripted) Compare(context.Context) (lifecycle.Due, loop.Outcome, error) {
	if s.verdict != nil {
		return lifecycle.Nothing, s.verdict(s.run.Status), nil
	}
	return s.due, loop.Continue(), s.readErr
}

func (s scripted) Write(context.Context) (loop.Outcome, error) {
	s.calls = append(s.calls, "write")
	if s.writeErr == nil {
		s.due = lifecycle.Activate
	}
	return s.run.Sent("part", s.writeErr)
}

func (s scripted) Activate(context.Context) (loop.Outcome, error) {
	s.calls = append(s.calls, "activate")
	return s.run.Power().Reboot(loop.Poll(v1alpha1.ReasonRebooting, "rebooting"), "first"), nil
}

func maintenance(name string) *v1alpha1.ServerMaintenance {
	return &v1alpha1.ServerMaintenance{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
		Spec:       v1alpha1.ServerMaintenanceSpec{ServerRef: v1alpha1.Reference{Name: "host"}, ServerPower: v1alpha1.PowerOn},
	}
}

// begin has a maintenance take the Server, as its controller would.
func (w *world) begin(name string) {
	taking := maintenance(name)
	w.Edit(taking, func() { taking.Status.State = v1alpha1.MaintenanceInMaintenance })
	w.Edit(w.server, func() { w.server.Spec.ServerMaintenanceRef = v1alpha1.ReferenceTo(taking) })
}

// open takes the change to its first write, under its own maintenance.
func (w *world) open() {
	w.Pass(w.change)
	w.begin("own")
	w.Pass(w.change)
}

// openUnderYours is open, under a maintenance that the user made.
func (w *world) openUnderYours() {
	w.Create(maintenance("yours"))
	w.name("yours")
	w.begin("yours")
	w.Pass(w.change)
}

func (w *world) name(name string) {
	w.Edit(w.change, func() { w.change.Spec.ServerMaintenanceRef = v1alpha1.ReferenceTo(maintenance(name)) })
}

func (w *world) annotate(object client.Object, key, value string) {
	w.Edit(object, func() { object.SetAnnotations(map[string]string{key: value}) })
}

// powers returns the serverPower of each maintenance, by name.
func (w *world) powers() map[string]v1alpha1.Power {
	powers := map[string]v1alpha1.Power{}
	for _, object := range w.Objects() {
		if found, ok := object.(*v1alpha1.ServerMaintenance); ok {
			powers[found.Name] = found.Spec.ServerPower
		}
	}
	return powers
}

type powers = map[string]v1alpha1.Power

var (
	refusal = &bmc.Error{Status: http.StatusBadRequest, Message: "no"}
	busy    = &bmc.Error{Status: http.StatusServiceUnavailable, Message: "later"}
)

func invalid(s lifecycle.Status) loop.Outcome {
	return s.Fail(v1alpha1.ReasonSettingsValidationFailed, "invalid")
}

func TestAPass(t *testing.T) {
	const on, off = v1alpha1.PowerOn, v1alpha1.PowerOff
	for name, test := range map[string]struct {
		given  func(*world)
		state  v1alpha1.SettingsState
		reason string
		calls  []string
		powers powers
	}{
		"what is in force needs no maintenance": {
			given: func(w *world) { w.due = lifecycle.Nothing },
			state: v1alpha1.SettingsApplied, reason: v1alpha1.ReasonApplied, powers: powers{},
		},
		"a write waits for a maintenance": {
			given: func(*world) {},
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonWaitingForMaintenance, powers: powers{"own": on},
		},
		"under it, a write is followed by its activation": {
			given: func(w *world) { w.Pass(w.change); w.begin("own") },
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonRebooting, calls: []string{"write", "activate"}, powers: powers{"own": off},
		},
		"the own maintenance ends with the change": {
			given: func(w *world) { w.open(); w.due = lifecycle.Nothing },
			state: v1alpha1.SettingsApplied, reason: v1alpha1.ReasonApplied, powers: powers{},
		},
		"yours stays, with its power back": {
			given: func(w *world) { w.openUnderYours(); w.due = lifecycle.Nothing },
			state: v1alpha1.SettingsApplied, reason: v1alpha1.ReasonApplied, powers: powers{"yours": on},
		},
		"a failure keeps the maintenance, and calls the reboot off": {
			given: func(w *world) { w.open(); w.verdict = invalid },
			state: v1alpha1.SettingsFailed, reason: v1alpha1.ReasonSettingsValidationFailed, powers: powers{"own": on},
		},
		"a BMC that fails calls nothing off": {
			given: func(w *world) { w.open(); w.readErr = busy },
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonConnectionFailed, powers: powers{"own": off},
		},
		"naming another maintenance ends the own": {
			given: func(w *world) { w.open(); w.Create(maintenance("yours")); w.name("yours") },
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonWaitingForMaintenance, powers: powers{"yours": on},
		},
		"no longer naming yours gives it its power back": {
			given: func(w *world) {
				w.openUnderYours()
				w.Edit(w.change, func() { w.change.Spec.ServerMaintenanceRef = nil })
			},
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonWaitingForMaintenance, powers: powers{"yours": on, "own": on},
		},
		"a refusal stands": {
			given: func(w *world) { w.writeErr = refusal; w.open() },
			state: v1alpha1.SettingsFailed, reason: v1alpha1.ReasonSettingsRefused, powers: powers{"own": on},
		},
		"a busy BMC is asked again": {
			given: func(w *world) { w.writeErr = busy; w.open() },
			state: v1alpha1.SettingsInProgress, reason: v1alpha1.ReasonConnectionFailed, calls: []string{"write"}, powers: powers{"own": on},
		},
		"the operation retry starts another attempt": {
			given: func(w *world) {
				w.writeErr = refusal
				w.open()
				w.annotate(w.change, v1alpha1.OperationAnnotation, v1alpha1.OperationRetry)
			},
			state: v1alpha1.SettingsFailed, reason: v1alpha1.ReasonSettingsRefused, calls: []string{"write"}, powers: powers{"own": on},
		},
		"so does the retry policy": {
			given: func(w *world) {
				w.Edit(w.change, func() { w.change.Spec.RetryPolicy = &v1alpha1.RetryPolicy{MaxAttempts: new(int32(1))} })
				w.writeErr = refusal
				w.open()
			},
			state: v1alpha1.SettingsFailed, reason: v1alpha1.ReasonSettingsRefused, calls: []string{"write"}, powers: powers{"own": on},
		},
		"the holder of the lock goes first, although it is newer": {
			given: func(w *world) {
				w.Clock.Step(time.Hour)
				w.Create(&v1alpha1.BIOSSettings{ObjectMeta: metav1.ObjectMeta{Name: "rival"}})
				w.Edit(w.server, func() { w.server.Spec.BIOSSettingsRef = &v1alpha1.Reference{Name: "rival"} })
			},
			state: v1alpha1.SettingsPending, reason: v1alpha1.ReasonConflict, powers: powers{},
		},
		"a parked Server is not taken": {
			given: func(w *world) { w.annotate(w.server, v1alpha1.ParkedAnnotation, "true") },
			state: v1alpha1.SettingsPending, reason: v1alpha1.ReasonParked, powers: powers{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			test.given(w)
			w.calls = nil
			w.Pass(w.change)
			w.Expect(controllertest.Ready(w.change).Reason).To(Equal(test.reason))
			w.Expect(w.change.Status.State).To(Equal(test.state))
			w.Expect(w.calls).To(Equal(test.calls))
			w.Expect(w.powers()).To(Equal(test.powers))
		})
	}
}

func TestADeletion(t *testing.T) {
	for name, test := range map[string]struct {
		given   func(*world)
		waits   bool
		warning string
	}{
		"waits for an activation":          {given: func(*world) {}, waits: true},
		"also while the BMC fails":         {given: func(w *world) { w.readErr = busy }, waits: true},
		"ends once that is over":           {given: func(w *world) { w.due = lifecycle.Nothing }},
		"ends if the target is gone":       {given: func(w *world) { w.Delete(w.server) }},
		"says what the kind had to leave":  {given: func(w *world) { w.due, w.left = lifecycle.Write, "a value" }, warning: "a value"},
		"ends if no way leads to the host": {given: func(w *world) { w.readErr = &access.Obstacle{Reason: v1alpha1.ReasonUnknownSystem} }, warning: "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.open()
			w.Expect(w.change.Finalizers).To(ConsistOf(finalizer))
			test.given(w)
			w.Delete(w.change)
			w.Events.Take()
			w.Pass(w.change)
			w.Expect(w.Read(w.change)).To(Equal(test.waits))
			if test.waits {
				return
			}
			w.Expect(w.powers()).To(BeEmpty())
			if w.Read(w.server) {
				w.Expect(w.server.Spec.BIOSSettingsRef).To(BeNil())
			}
			if test.warning == "" {
				w.Expect(w.Events.Take()).To(BeEmpty())
			} else {
				w.Expect(w.Events.Take()).To(ConsistOf(And(HaveField("Type", "Warning"), HaveField("Note", ContainSubstring(test.warning)))))
			}
		})
	}
}
