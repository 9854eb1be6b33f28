package biossettings

import (
	"context"
	"strings"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// gate is the maintenance-ready annotation of a host.
//
// Before the first write, the opening is given a name in a second annotation,
// and the status later records that name as spent. Both annotations go in one
// patch. So after a crash, an opening that was spent can be told from a new one.
type gate struct {
	client *scope.Client
	clock  clock.PassiveClock
	host   *v1alpha1.UnmanagedServer
}

func (g gate) isOpen() bool { return g.host.Annotations[v1alpha1.MaintenanceReadyAnnotation] == "true" }

func (g gate) opening() string { return g.host.Annotations[v1alpha1.GateOpeningAnnotation] }

// hasExpired reports whether the opening was given a time, and that is past or cannot be read.
func (g gate) hasExpired() bool {
	text, limited := g.host.Annotations[v1alpha1.GateExpiresAnnotation]
	expiry, err := time.Parse(time.RFC3339, text)
	return limited && (err != nil || g.clock.Now().After(expiry))
}

func (g gate) isOursFor(settings client.Object) bool {
	return strings.HasPrefix(g.opening(), string(settings.GetUID())+"/")
}

// admits reports whether the gate is open with an opening that has not expired, and that the settings have not spent.
func (g gate) admits(settings *v1alpha1.BIOSSettings) bool {
	if g.hasExpired() {
		return false
	}
	return g.isOpen() && (g.opening() == "" || g.opening() != settings.Status.SpentOpening)
}

// take names the opening. The optimistic lock lets only one BIOSSettings have it.
func (g gate) take(ctx context.Context, settings *v1alpha1.BIOSSettings) error {
	if g.isOursFor(settings) {
		return nil
	}
	return g.client.Patch(ctx, g.host, func() {
		g.host.Annotations[v1alpha1.GateOpeningAnnotation] = string(settings.UID) + "/" + g.host.ResourceVersion
	})
}

// close ends the opening that was read, if there was one. Any other value of the annotation is the user's, and stays.
func (g gate) close(ctx context.Context) error {
	return g.client.Patch(ctx, g.host, func() {
		// A time to come stays beside a closed gate, since its opening may be about to follow.
		if g.isOpen() || g.hasExpired() {
			delete(g.host.Annotations, v1alpha1.GateExpiresAnnotation)
		}
		if g.isOpen() {
			delete(g.host.Annotations, v1alpha1.MaintenanceReadyAnnotation)
		}
		delete(g.host.Annotations, v1alpha1.GateOpeningAnnotation)
	})
}
