package lifecycle

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Gates opens the gates of unmanaged hosts for reading.
type Gates struct {
	Client *scope.Client
	BMCs   BMCFinder
	Clock  clock.PassiveClock
}

// BMCFinder finds the BMC objects of a host. [access.Directory] is one.
type BMCFinder interface {
	BMCs(context.Context, client.Object) ([]v1alpha1.BMC, error)
}

// Gate is the maintenance-ready annotation of a host, as one change sees it.
//
// Before the first write, the opening is given a name in a second annotation,
// and the status later records that name as spent. Both annotations go in one
// patch. So after a crash, an opening that was spent can be told from a new one.
type Gate struct {
	Gates
	Host   *v1alpha1.UnmanagedServer
	change client.Object
	// ahead is the change that uses the opening first, if there is one.
	ahead client.Object
	// staged is the host's BIOSVersion, if it has had its turn and now awaits the host's boot.
	staged client.Object
}

// Read returns the gate of a host from the cache. An opening is acted on only from live reads, the gate first:
// the other system applies its objects and then opens the gate, and the cache may show that in any order.
func (g Gates) Read(ctx context.Context, host *v1alpha1.UnmanagedServer, change client.Object) (*Gate, error) {
	gate := &Gate{Gates: g, Host: host, change: change}
	if !gate.IsOpen() {
		return gate, nil
	}
	if err := g.Client.Live.Get(ctx, client.ObjectKeyFromObject(host), host); err != nil || !gate.IsOpen() || gate.IsOurs() {
		return gate, err
	}
	return gate, gate.readQueue(ctx)
}

// IsOpen reports whether the annotation is exactly true.
func (g *Gate) IsOpen() bool {
	return g.Host.Annotations[v1alpha1.MaintenanceReadyAnnotation] == "true"
}

// Opening is the name of the opening, which is empty until a change has taken it.
func (g *Gate) Opening() string { return g.Host.Annotations[v1alpha1.GateOpeningAnnotation] }

// HasExpired reports whether the opening was given a time, and that is past or cannot be read.
func (g *Gate) HasExpired() bool {
	text, limited := g.Host.Annotations[v1alpha1.GateExpiresAnnotation]
	expiry, err := time.Parse(time.RFC3339, text)
	return limited && (err != nil || g.Clock.Now().After(expiry))
}

// IsTakenBy reports whether the opening is named for an object.
func (g *Gate) IsTakenBy(object client.Object) bool {
	return strings.HasPrefix(g.Opening(), string(object.GetUID())+"/")
}

// IsOurs reports whether the opening is named for the change.
func (g *Gate) IsOurs() bool { return g.IsTakenBy(g.change) }

// Admits reports whether it is the change's turn, in an opening that has not expired.
func (g *Gate) Admits() bool {
	if g.HasExpired() {
		return false
	}
	return g.HasTurn()
}

// HasTurn reports whether the gate is open, no other change comes first, and this one has not spent the opening.
func (g *Gate) HasTurn() bool {
	return g.IsOpen() && g.ahead == nil && !g.isSpentBy(g.change)
}

func (g *Gate) isSpentBy(change client.Object) bool {
	return g.Opening() != "" && slices.Contains(spentBy(change), g.Opening())
}

// Take names the opening for the change. The optimistic lock lets only one have it.
func (g *Gate) Take(ctx context.Context) error {
	if g.IsOurs() {
		return nil
	}
	return g.Client.Patch(ctx, g.Host, func() {
		g.Host.Annotations[v1alpha1.GateOpeningAnnotation] = string(g.change.GetUID()) + "/" + g.Host.ResourceVersion
	})
}

// Leave ends the opening that was read, if there was one, unless another change has yet to have its turn.
// Any other value of the annotation is the user's, and stays.
func (g *Gate) Leave(ctx context.Context) error {
	if wanted, err := g.isWantedByOthers(ctx); wanted || err != nil {
		return err
	}
	return g.Client.Patch(ctx, g.Host, func() {
		// A time to come stays beside a closed gate, since its opening may be about to follow.
		if g.IsOpen() || g.HasExpired() {
			delete(g.Host.Annotations, v1alpha1.GateExpiresAnnotation)
		}
		if g.IsOpen() {
			delete(g.Host.Annotations, v1alpha1.MaintenanceReadyAnnotation)
		}
		delete(g.Host.Annotations, v1alpha1.GateOpeningAnnotation)
	})
}
