package overlays_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/operator/internal/manager"
)

const (
	fenceMessage = "outside this instance's watch filter"
	shardAccount = "system:serviceaccount:metal-operator-system:experimental-metal-operator-controller-manager"
)

func TestTheFence(t *testing.T) {
	log.SetLogger(logr.Discard())
	g, admin := NewWithT(t), deploy(t, defaultInstance, shardOverlay)
	// With every right, a refusal can only be the fence's.
	shard := admin.as(shardAccount, "system:masters")
	g.Eventually(shard.tryDelete, patience).WithArguments(admin.create("Secret", nil, "")).Should(MatchError(ContainSubstring(fenceMessage)))

	t.Run("every write outside the filter is refused", func(t *testing.T) {
		g := NewWithT(t)
		other := admin.as("system:serviceaccount:metal-operator-system:metal-operator-controller-manager", "system:masters")
		for _, kind := range []string{"Server", "ServerClaim", "Secret", "ConfigMap"} {
			g.Expect(shard.tryWrites(admin.create(kind, filtered("experimental"), ""))).To(HaveEach(Succeed()), kind)
			for _, labels := range []map[string]string{nil, filtered(""), filtered("edge"), {"rack": "experimental"}} {
				foreign := admin.create(kind, labels, "")
				g.Expect(shard.tryWrites(foreign)).To(HaveEach(MatchError(ContainSubstring(fenceMessage))), "%s with %v", kind, labels)
				g.Expect(other.tryWrites(foreign)).To(HaveEach(Succeed()), "another account, on a %s with %v", kind, labels)
			}
		}
		g.Expect(shard.DeleteAllOf(t.Context(), admin.draft("Server", nil), client.DryRunAll)).To(MatchError(ContainSubstring(fenceMessage)))
	})

	t.Run("an object is neither taken nor given away", func(t *testing.T) {
		g := NewWithT(t)
		g.Expect(shard.tryPatch(admin.create("Server", nil, ""), relabel("experimental"))).To(MatchError(ContainSubstring(fenceMessage)))
		g.Expect(shard.tryPatch(admin.create("Server", filtered("experimental"), ""), relabel("null"))).To(MatchError(ContainSubstring(fenceMessage)))
	})

	t.Run("the operator works with the overlay's flags and role", func(t *testing.T) {
		own := admin.create("ServerClaim", filtered("experimental"), "")
		refusals := runShard(t, admin.as(shardAccount).config)
		NewWithT(t).Eventually(admin.reread, patience).WithArguments(own).Should(HaveKey("status"))
		NewWithT(t).Expect(refusals.Load()).To(BeZero())
	})

	t.Run("an operator with the wrong filter changes nothing", func(t *testing.T) {
		foreign := admin.create("ServerClaim", filtered("prod"), "")
		// The cleanups run last first, so this looks once the operator has stopped.
		t.Cleanup(func() { NewWithT(t).Expect(admin.reread(foreign)).To(Equal(foreign.Object)) })
		refusals := runShard(t, admin.as(shardAccount).config, "--watch-filter=prod")
		NewWithT(t).Eventually(refusals.Load, patience).Should(BeNumerically(">", 1))
	})
}

// tryWrites makes every kind of write that the object can take, as a dry run.
func (s apiServer) tryWrites(object *unstructured.Unstructured) []error {
	ctx := s.t.Context()
	outcomes := []error{
		s.Create(ctx, s.draft(object.GetKind(), object.GetLabels()), client.DryRunAll),
		s.Update(ctx, object.DeepCopy(), client.DryRunAll),
		s.tryPatch(object, "metadata: {annotations: {note: hello}}"),
		s.tryDelete(object),
	}
	if _, hasStatus := specs[object.GetKind()]; hasStatus {
		outcomes = append(outcomes,
			s.Status().Update(ctx, object.DeepCopy(), client.DryRunAll),
			s.Status().Patch(ctx, object.DeepCopy(), merge("status: {}"), client.DryRunAll))
	}
	return outcomes
}

func (s apiServer) reread(object *unstructured.Unstructured) (map[string]any, error) {
	fresh := object.DeepCopy()
	err := s.Get(s.t.Context(), client.ObjectKeyFromObject(object), fresh)
	return fresh.Object, err
}

// runShard runs the operator with the overlay's arguments until the test ends, and counts the fence's refusals.
func runShard(t *testing.T, account *rest.Config, moreArgs ...string) *atomic.Int32 {
	g := NewWithT(t)
	registry, err := ports.Reserve()
	g.Expect(err).NotTo(HaveOccurred())
	var args []string
	for _, arg := range deploymentOf(g, shardOverlay).Spec.Template.Spec.Containers[0].Args {
		args = append(args, strings.ReplaceAll(arg, "$(POD_NAMESPACE)", "metal-operator-system"))
	}
	t.Setenv("REGISTRY_ADDRESS", "127.0.0.1")
	args = append(args, fmt.Sprintf("--registry-port=%d", registry.Number), "--metrics-bind-address=0", "--health-probe-bind-address=0")
	var options manager.Options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	options.BindFlags(flags)
	g.Expect(flags.Parse(append(args, moreArgs...))).To(Succeed())

	refusals := &atomic.Int32{}
	account.Wrap(func(next http.RoundTripper) http.RoundTripper { return refusalCounter{next, refusals} })
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- manager.Run(ctx, options, func() (*rest.Config, error) { return account, nil }) }()
	t.Cleanup(func() {
		defer registry.Close()
		stop()
		g.Expect(<-stopped).To(Succeed())
	})
	return refusals
}

type refusalCounter struct {
	next     http.RoundTripper
	refusals *atomic.Int32
}

func (c refusalCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusForbidden {
		return response, err
	}
	reply, err := httputil.DumpResponse(response, true)
	if strings.Contains(string(reply), fenceMessage) {
		c.refusals.Add(1)
	}
	return response, err
}
