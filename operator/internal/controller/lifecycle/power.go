package lifecycle

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

// Power is how a job switches the Servers of an open window. It goes through their maintenances,
// so that the power has one owner at a time. Each request is made once the outcome's status is stored.
type Power struct{ run *Run }

// Power returns the controls of this pass.
func (r *Run) Power() Power { return Power{r} }

// On returns the outcome, with a request to switch the hosts on.
func (p Power) On(outcome loop.Outcome) loop.Outcome { return p.request(outcome, v1alpha1.PowerOn, "") }

// AsksForOn reports whether every maintenance wants its host on.
func (p Power) AsksForOn() bool {
	return !slices.ContainsFunc(p.run.held, func(maintenance *v1alpha1.ServerMaintenance) bool {
		return maintenance.Spec.ServerPower != v1alpha1.PowerOn
	})
}

// Reboot returns the outcome, with a request to switch the hosts off and on. The name tells it from earlier reboots.
//
// The Server's controller switches the host on again, whatever becomes of the change.
// A reboot that a later pass does not ask for again is called off.
func (p Power) Reboot(outcome loop.Outcome, name string) loop.Outcome {
	p.run.wantedReboot = p.run.rebootPrefix() + name
	return p.request(outcome, v1alpha1.PowerOff, p.run.wantedReboot)
}

// HasBeenOff reports whether every host was off for that reboot.
func (p Power) HasBeenOff(name string) bool {
	return !slices.ContainsFunc(p.run.held, func(maintenance *v1alpha1.ServerMaintenance) bool {
		return maintenance.Annotations[v1alpha1.RebootedAnnotation] != p.run.rebootPrefix()+name
	})
}

func (p Power) request(outcome loop.Outcome, power v1alpha1.Power, reboot string) loop.Outcome {
	outcome.Then = func(ctx context.Context) error {
		for _, maintenance := range p.run.held {
			if err := p.run.setPower(ctx, maintenance, power, reboot); err != nil {
				return err
			}
		}
		return nil
	}
	return outcome
}

func (r *Run) rebootPrefix() string { return string(r.Object.GetUID()) + "/" }

func (r *Run) hasUnwantedReboot(maintenance *v1alpha1.ServerMaintenance) bool {
	reboot := maintenance.Annotations[v1alpha1.RebootAnnotation]
	inUse := slices.ContainsFunc(r.held, func(used *v1alpha1.ServerMaintenance) bool { return used.UID == maintenance.UID })
	return strings.HasPrefix(reboot, r.rebootPrefix()) && (r.wantedReboot == "" || !inUse)
}

func (r *Run) setPower(ctx context.Context, maintenance *v1alpha1.ServerMaintenance, power v1alpha1.Power, reboot string) error {
	return r.Client.Patch(ctx, maintenance, func() {
		maintenance.Spec.ServerPower = power
		delete(maintenance.Annotations, v1alpha1.RebootAnnotation)
		if reboot != "" {
			metav1.SetMetaDataAnnotation(&maintenance.ObjectMeta, v1alpha1.RebootAnnotation, reboot)
		}
	})
}
