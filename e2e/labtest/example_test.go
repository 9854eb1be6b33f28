package labtest_test

import (
	"context"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/labtest"
)

// These tests are the examples in docs/authoring.md.

func TestScenarioFiles(t *testing.T) {
	labtest.RunFiles(t, e2e.Options{Parallel: 2}, "testdata")
}

func TestMyClient(t *testing.T) {
	lab := labtest.Start(t, labtest.NewRunner(t, e2e.Options{}), `
		apiVersion: bmclab/v1
		kind: Scenario
		name: my-client
		instances: [{name: prod}]
		fleet: [{name: node, owner: prod}]
	`)
	if err := claimAServer(t.Context(), lab.Config()); err != nil {
		t.Fatal(err)
	}
	lab.Do(`
		- eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, all: true}
		- eventually: {bmc: node, match: {power: On}}
	`)
}

func claimAServer(ctx context.Context, config *rest.Config) error {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return err
	}
	api, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	return api.Create(ctx, &v1alpha1.ServerClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}, Spec: v1alpha1.ServerClaimSpec{Image: "os:1", Power: "On"},
	})
}
