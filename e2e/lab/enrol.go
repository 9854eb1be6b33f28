package lab

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// parallelWrites keeps a large fleet quick without swamping the API server.
const parallelWrites = 8

func (l *Lab) enrol(ctx context.Context) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(parallelWrites)
	for _, entry := range l.scenario.Fleet {
		if entry.Enroll == scenario.EnrollNone {
			continue
		}
		for i, name := range entry.BMCNames() {
			for _, object := range l.objectsFor(entry.Member(i), name) {
				writes.Go(func() error {
					if err := l.create(ctx, object); err != nil {
						return fmt.Errorf("enrolling BMC %s: %w", name, err)
					}
					return nil
				})
			}
		}
	}
	return writes.Wait()
}

func (l *Lab) create(ctx context.Context, object runtime.Object) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return err
	}
	return l.api.Create(ctx, &unstructured.Unstructured{Object: fields})
}

func (l *Lab) objectsFor(entry scenario.FleetEntry, name string) []runtime.Object {
	meta := metav1.ObjectMeta{Name: name}
	meta.Labels, meta.Annotations = l.scenario.Instance(entry.Owner).Marks(entry)
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: name}
	}
	access, self := l.BMCs[name], v1alpha1.Reference{Name: name}
	if entry.Enroll == scenario.EnrollEndpoint {
		return []runtime.Object{&v1alpha1.Endpoint{TypeMeta: kind("Endpoint"), ObjectMeta: meta, Spec: v1alpha1.EndpointSpec{MACAddress: access.MAC, IP: access.IP}}}
	}

	secret := &v1alpha1.BMCSecret{TypeMeta: kind("BMCSecret"), ObjectMeta: meta, Data: map[string][]byte{
		v1alpha1.UsernameKey: []byte(access.Username),
		v1alpha1.PasswordKey: []byte(access.Password),
	}}
	bmc := &v1alpha1.BMC{TypeMeta: kind("BMC"), ObjectMeta: meta, Spec: v1alpha1.BMCSpec{
		Access:       &v1alpha1.InlineEndpoint{IP: access.IP, MACAddress: access.MAC},
		BMCSecretRef: self,
		Protocol:     v1alpha1.Protocol{Name: v1alpha1.ProtocolRedfish, Port: int32(access.Port), Scheme: access.Scheme},
	}}
	if entry.Enroll == scenario.EnrollBMC {
		return []runtime.Object{secret, bmc}
	}
	bmc.Spec.ServerLifecycle = v1alpha1.ServerLifecycleExternal
	host := &v1alpha1.UnmanagedServer{TypeMeta: kind("UnmanagedServer"), ObjectMeta: meta, Spec: v1alpha1.UnmanagedServerSpec{BMCRef: &self}}
	if max(entry.Systems, entry.Hosts) > 1 {
		host.Spec.SystemUUID = access.UUID
	}
	return []runtime.Object{secret, bmc, host}
}
