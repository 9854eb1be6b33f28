// Package endpoint turns an Endpoint that the MAC database knows into a BMC and its BMCSecret.
package endpoint

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/macdb"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=endpoints,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=endpoints/status;endpoints/finalizers,verbs=update
// +kubebuilder:rbac:groups=metal.ironcore.dev,resources=bmcs;bmcsecrets,verbs=create

// macIndex files an Endpoint under its MAC address.
const macIndex = "mac"

// Controller reconciles Endpoints.
type Controller struct {
	Client  *scope.Client
	Access  *access.Resolver
	Pace    loop.Pace
	Devices macdb.Database
}

func macOf(object client.Object) []string {
	return []string{macdb.Normalize(object.(*v1alpha1.Endpoint).Spec.MACAddress)}
}

// AddTo registers the controller.
func (c *Controller) AddTo(ctx context.Context, mgr manager.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Endpoint{}, macIndex, macOf); err != nil {
		return err
	}
	reconciler := &loop.Loop[v1alpha1.Endpoint, *v1alpha1.Endpoint]{
		Client: c.Client, Pace: c.Pace, Pass: c.pass, Drain: c.Access.Drain, LegacyFinalizer: v1alpha1.EndpointFinalizer,
		Gone: func(key client.ObjectKey) {
			c.Access.Release(&v1alpha1.Endpoint{ObjectMeta: metav1.ObjectMeta{Name: key.Name}})
		},
	}
	twins := loop.EnqueueIndexed(c.Client, &v1alpha1.EndpointList{}, macIndex, func(_ context.Context, object client.Object) []string { return macOf(object) })
	return reconciler.Builder(mgr).
		Watches(&v1alpha1.Endpoint{}, twins, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Owns(&v1alpha1.BMC{}).
		Owns(&v1alpha1.BMCSecret{}).
		Complete(reconciler)
}

func (c *Controller) pass(ctx context.Context, endpoint *v1alpha1.Endpoint) (loop.Outcome, error) {
	device, known := c.Devices.FindBMC(endpoint.Spec.MACAddress)
	if !known {
		return loop.Wait(v1alpha1.ReasonUnknownDevice, "the MAC database has no BMC whose prefix fits %q", endpoint.Spec.MACAddress), nil
	}
	object, err := c.bmcOf(ctx, endpoint)
	if err != nil {
		return loop.Outcome{}, err
	}
	if object == nil {
		if holder, err := c.holderOfMAC(ctx, endpoint); holder != endpoint.Name || err != nil {
			return loop.Wait(v1alpha1.ReasonConflict, "Endpoint %q has the same MAC address", holder), err
		}
		if err := c.enrol(ctx, endpoint, device); err != nil {
			return loop.Outcome{}, err
		}
	} else if len(object.Status.Conditions) > 0 {
		// The BMC has taken the connection over, with its session.
		c.Access.Release(endpoint)
	}
	return loop.Ready(v1alpha1.ReasonEnrolled, "BMC %q stands for the device", endpoint.Name), nil
}

// bmcOf returns the BMC of the same name that takes its address from an Endpoint, or nil.
func (c *Controller) bmcOf(ctx context.Context, endpoint *v1alpha1.Endpoint) (*v1alpha1.BMC, error) {
	var object v1alpha1.BMC
	err := c.Client.Get(ctx, client.ObjectKeyFromObject(endpoint), &object)
	if ref := object.Spec.EndpointRef; err != nil || ref == nil || ref.Name != endpoint.Name {
		return nil, client.IgnoreNotFound(err)
	}
	return &object, nil
}

// holderOfMAC returns the name of the Endpoint that has a BMC already, else of the oldest, else of the first.
func (c *Controller) holderOfMAC(ctx context.Context, endpoint *v1alpha1.Endpoint) (string, error) {
	var twins v1alpha1.EndpointList
	if err := c.Client.List(ctx, &twins, client.MatchingFields{macIndex: macOf(endpoint)[0]}); err != nil {
		return "", err
	}
	for _, twin := range twins.Items {
		if object, err := c.bmcOf(ctx, &twin); object != nil || err != nil {
			return twin.Name, err
		}
	}
	return slices.MinFunc(append(twins.Items, *endpoint), func(a, b v1alpha1.Endpoint) int { return scope.BySeniority(&a, &b) }).Name, nil
}

// enrol writes each child once, so that an edit to the credentials stays.
func (c *Controller) enrol(ctx context.Context, endpoint *v1alpha1.Endpoint, device macdb.Device) error {
	name, self := metav1.ObjectMeta{Name: endpoint.Name}, v1alpha1.Reference{Name: endpoint.Name}
	secret := &v1alpha1.BMCSecret{ObjectMeta: name}
	err := c.Client.EnsureChild(ctx, endpoint, secret, func() {
		if login := device.Credentials[0]; secret.UID == "" {
			secret.Data = map[string][]byte{v1alpha1.UsernameKey: []byte(login.Username), v1alpha1.PasswordKey: []byte(login.Password)}
		}
	})
	if err != nil {
		return err
	}

	protocol := v1alpha1.Protocol{Name: v1alpha1.ProtocolName(device.Protocol), Port: int32(device.Port), Scheme: device.Scheme}
	reader, err := c.Access.Endpoint(ctx, endpoint, &v1alpha1.BMCAccess{Protocol: protocol, Address: endpoint.Spec.IP, BMCSecretRef: self})
	if apierrors.IsNotFound(err) {
		return scope.ErrStale // the cache does not have the new secret yet
	} else if err != nil {
		return err
	}
	uuid, err := reader.ConsoleManager(ctx)
	if err != nil {
		return err
	}
	object := &v1alpha1.BMC{ObjectMeta: name}
	return c.Client.EnsureChild(ctx, endpoint, object, func() {
		if object.UID != "" {
			return
		}
		object.Spec = v1alpha1.BMCSpec{EndpointRef: &self, BMCSecretRef: self, Protocol: protocol, BMCUUID: uuid}
		for _, console := range []string{"IPMI", "SSH", "SSHLenovo"} {
			if strings.EqualFold(console, device.Console.Type) {
				object.Spec.ConsoleProtocol = &v1alpha1.ConsoleProtocol{Name: console, Port: int32(device.Console.Port)}
			}
		}
	})
}
