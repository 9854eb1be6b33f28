package access_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/controllertest"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

type world struct {
	*WithT
	*controllertest.Cluster
	ctx    context.Context
	node   *controllertest.Hardware
	bmc    *v1alpha1.BMC
	server *v1alpha1.Server
	user   *v1alpha1.BMCUser
}

func newWorld(t *testing.T) world {
	w := world{WithT: NewWithT(t), Cluster: controllertest.New(t), ctx: t.Context()}
	w.node = w.StartHardware(redfishsim.Spec{Name: "node"})
	w.bmc = w.node.Enroll()
	w.server = w.node.NewServer(v1alpha1.ServerStateAvailable)
	w.user = &v1alpha1.BMCUser{ObjectMeta: metav1.ObjectMeta{Name: "robot"}, Spec: v1alpha1.BMCUserSpec{BMCRef: w.server.Spec.BMCRef}}
	w.Create(w.server, w.user)
	return w
}

// writes opens the hardware, and returns a write of each sort. The first two are to the host, and the others to the BMC itself.
func (w world) writes() []func() error {
	host, err := w.node.Resolver.Managed(w.ctx, w.server, w.server)
	w.Expect(err).NotTo(HaveOccurred())
	accounts, err := w.node.Resolver.Accounts(w.ctx, w.user)
	w.Expect(err).NotTo(HaveOccurred())
	device, err := w.node.Resolver.BMC(w.ctx, w.bmc)
	w.Expect(err).NotTo(HaveOccurred())
	return []func() error{
		func() error { return host.Power.Reset(w.ctx, bmc.On) },
		func() error { return host.BIOS.Write(w.ctx, bmc.Values{"ProcTurboMode": "Disabled"}) },
		func() error { return accounts.Create(w.ctx, "robot", "Long-enough-1", "Operator") },
		func() error { _, err := device.Restart(w.ctx, ""); return err },
	}
}

func (w world) annotate(object client.Object, key, value string) {
	w.Edit(object, func() { object.SetAnnotations(map[string]string{key: value}) })
}

// reasonOf returns the reason of an obstacle, "stale" or nothing.
func reasonOf(err error) string {
	obstacle, ok := errors.AsType[*access.Obstacle](err)
	switch {
	case ok:
		return obstacle.Reason
	case errors.Is(err, scope.ErrStale):
		return "stale"
	case err != nil:
		return err.Error()
	}
	return ""
}

func TestTheGuardSeesWhatChangedAfterTheHardwareWasOpened(t *testing.T) {
	const operation, ignore = v1alpha1.OperationAnnotation, v1alpha1.OperationIgnore
	for name, test := range map[string]struct {
		change      func(world)
		host, other string
	}{
		"nothing":               {func(world) {}, "", ""},
		"another machine":       {func(w world) { w.node.Replace() }, v1alpha1.ReasonUnknownSystem, v1alpha1.ReasonUnknownSystem},
		"another board":         {func(w world) { w.Expect(w.node.ReplaceBoard(0)).To(Succeed()) }, v1alpha1.ReasonUnknownSystem, v1alpha1.ReasonUnknownSystem},
		"the BMC is moving":     {func(w world) { w.annotate(w.bmc, v1alpha1.MovingAnnotation, "b") }, v1alpha1.ReasonMoving, v1alpha1.ReasonMoving},
		"the BMC is ignored":    {func(w world) { w.annotate(w.bmc, operation, ignore) }, v1alpha1.ReasonIgnored, v1alpha1.ReasonIgnored},
		"the BMC is deleted":    {func(w world) { w.Delete(w.bmc) }, "stale", "stale"},
		"the Server is ignored": {func(w world) { w.annotate(w.server, operation, ignore) }, v1alpha1.ReasonIgnored, ""},
		"the Server is parked":  {func(w world) { w.annotate(w.server, v1alpha1.ParkedAnnotation, "true") }, v1alpha1.ReasonParked, ""},
		"the Server is edited":  {func(w world) { w.annotate(w.server.DeepCopy(), "note", "x") }, "stale", ""},
		"the host is declared unmanaged": {func(w world) {
			w.Create(&v1alpha1.UnmanagedServer{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}, Spec: v1alpha1.UnmanagedServerSpec{BMCRef: w.server.Spec.BMCRef}})
		}, v1alpha1.ReasonConflict, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			writes := w.writes()
			w.FreezeCache()
			test.change(w)
			for i, want := range []string{test.host, test.host, test.other, test.other} {
				w.Expect(reasonOf(writes[i]())).To(Equal(want), "write %d", i)
				sent := len(w.node.TakeWrites()) > 0
				w.Expect(sent).To(Equal(want == ""), "write %d", i)
			}
		})
	}
}

func TestWhichOfTwoServersStandsForAHost(t *testing.T) {
	claimed := func(s *v1alpha1.Server) { s.Spec.ServerClaimRef = &v1alpha1.NamespacedReference{Name: "web"} }
	for name, test := range map[string]struct {
		newer func(*v1alpha1.Server)
		older func(*v1alpha1.Server)
		// newerWins is false if the older does.
		newerWins bool
	}{
		"the older":                  {func(*v1alpha1.Server) {}, func(*v1alpha1.Server) {}, false},
		"the one that was at work":   {func(*v1alpha1.Server) {}, func(s *v1alpha1.Server) { s.Status.State = "" }, true},
		"the claimed one":            {claimed, func(*v1alpha1.Server) {}, true},
		"the older of two claimed":   {claimed, claimed, false},
		"the older, in any spelling": {func(s *v1alpha1.Server) { s.Spec.SystemUUID = strings.ToUpper(s.Spec.SystemUUID) }, func(*v1alpha1.Server) {}, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Edit(w.server, func() { test.older(w.server) })
			w.Clock.Step(time.Minute)
			newer := w.node.NewServer(v1alpha1.ServerStateAvailable)
			newer.Name = "a-newer"
			test.newer(newer)
			w.Create(newer)

			winner, loser := w.server, newer
			if test.newerWins {
				winner, loser = loser, winner
			}
			w.Expect(w.node.Resolver.Managed(w.ctx, loser, loser)).Error().To(WithTransform(reasonOf, Equal(v1alpha1.ReasonConflict)))
			w.Expect(w.node.Fleet.Journal().Entries()).To(BeEmpty())
			w.Expect(w.node.Resolver.Managed(w.ctx, winner, winner)).Error().NotTo(HaveOccurred())
		})
	}
}
