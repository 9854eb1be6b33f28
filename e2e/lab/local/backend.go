// Package local runs labs on this machine: envtest for the API server, the
// simulator in this process, and operators as child processes. It needs no root
// and no containers, and listens on loopback only.
package local

import (
	"context"
	"errors"
	"io"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/controlplane"
	"github.com/bmclab-dev/bmclab/operator/config"
)

// instanceGroup is the API group of every replica's identity. It has the operator's shipped role.
const instanceGroup = "bmclab:instances"

// Backend is a [lab.Backend]. It starts its control plane when first needed.
type Backend struct {
	// Operator is the program under test, and OperatorArgs are added to its flags.
	Operator     string
	OperatorArgs []string
	CRDs         []*apiextensionsv1.CustomResourceDefinition
	// GrantCRDs adds every right over the CRDs' kinds to the shipped role, for an operator that is not ours.
	GrantCRDs bool
	// Progress is told of a first-time installation.
	Progress io.Writer

	plane *controlplane.ControlPlane
	audit *history.AuditLog
}

// Prepare implements [lab.Backend].
func (b *Backend) Prepare(ctx context.Context, plan lab.Plan) (lab.Site, error) {
	if err := b.cleanControlPlane(ctx); err != nil {
		return nil, err
	}
	return newSite(b, plan)
}

// cleanControlPlane reuses the last control plane if all that was written to it can be wiped.
func (b *Backend) cleanControlPlane(ctx context.Context) error {
	if b.plane != nil && lab.Wipe(ctx, b.plane.Admin, b.audit) == nil {
		return nil
	}
	if err := b.Close(); err != nil {
		return err
	}
	b.audit = &history.AuditLog{}
	plane, err := controlplane.Start(ctx, controlplane.Options{
		CRDs: b.CRDs, AuditPolicy: []byte(history.AuditPolicy), AuditLog: b.audit, Progress: b.Progress,
	})
	if err != nil {
		return err
	}
	b.plane = plane
	return b.grantRole(ctx)
}

func (b *Backend) grantRole(ctx context.Context) error {
	var role rbacv1.ClusterRole
	if err := yaml.Unmarshal(config.Role, &role); err != nil {
		return err
	}
	if b.GrantCRDs {
		role.Rules = append(role.Rules, lab.RightsOver(b.CRDs)...)
	}
	api, err := client.New(b.plane.Admin, client.Options{})
	if err != nil {
		return err
	}
	return errors.Join(api.Create(ctx, &role),
		api.Create(ctx, binding(role.Name, role.Name, instanceGroup)), api.Create(ctx, binding(actorGroup, "cluster-admin", actorGroup)))
}

func binding(name, role, group string) *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: group}},
	}
}

// Close stops the control plane.
func (b *Backend) Close() error {
	if b.plane == nil {
		return nil
	}
	plane := b.plane
	b.plane = nil
	return plane.Stop()
}
