// Package manager wires the scope, the connection pool and the controllers into one instance.
package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettingsset"
	bmccontroller "github.com/bmclab-dev/bmclab/operator/internal/controller/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcuser"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/endpoint"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/serverclaim"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/servermaintenance"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/unmanagedserver"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch

// Run runs an instance until the context ends, and then logs out of every BMC.
// It checks the options before it asks for the API server's address.
func Run(ctx context.Context, options Options, apiServer func() (*rest.Config, error)) error {
	owned, scopeErr := scope.New(options.Scope)
	optionsErr := options.complete()
	tlsConfig, tlsErr := options.bmcTLS()
	if err := errors.Join(scopeErr, optionsErr, tlsErr); err != nil {
		return err
	}
	restConfig, err := apiServer()
	if err != nil {
		return fmt.Errorf("finding the API server: %w", err)
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}

	mgr, client, err := owned.NewManager(restConfig, manager.Options{
		Scheme:                  scheme,
		Logger:                  log.FromContext(ctx).WithValues("scope", owned.String()),
		Metrics:                 metrics.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:  options.HealthAddress,
		LeaderElection:          options.LeaderElect,
		LeaderElectionNamespace: options.Server.Namespace,
		LeaseDuration:           &options.LeaseDuration,
		RenewDeadline:           &options.RenewDeadline,
		RetryPeriod:             &options.RetryPeriod,
		// Safe because the process ends when the manager does.
		LeaderElectionReleaseOnCancel: true,
		// The check is process-wide, and would forbid two instances in one test.
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return err
	}
	pool := bmc.NewPool(tlsConfig, options.RequestTimeout)
	defer pool.Close()

	err = errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		addControllers(ctx, mgr, client, access.NewResolver(client, pool, options.Protocol), options),
	)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func addControllers(ctx context.Context, mgr manager.Manager, client *scope.Client, resolver *access.Resolver, options Options) error {
	if err := access.AddIndex(ctx, mgr.GetFieldIndexer()); err != nil {
		return fmt.Errorf("watching the API (are the CRDs installed?): %w", err)
	}
	resourcePace := loop.Pace{Resync: options.Resync, Poll: options.ResourcePoll, Workers: options.ServerWorkers}
	powerPace := loop.Pace{Resync: options.Resync, Poll: options.PowerPoll, Workers: options.ServerWorkers}
	claimPace := loop.Pace{Resync: options.Resync, Workers: options.ClaimWorkers}

	registry, err := (&server.Controller{Client: client, Access: resolver, Pace: powerPace, Options: options.Server}).AddTo(ctx, mgr)
	if err != nil {
		return err
	}
	return errors.Join(
		(&bmccontroller.Controller{Client: client, Access: resolver, Pace: resourcePace}).AddTo(ctx, mgr),
		(&endpoint.Controller{Client: client, Access: resolver, Pace: resourcePace, Devices: options.devices}).AddTo(ctx, mgr),
		(&bmcuser.Controller{Client: client, Access: resolver, Pace: resourcePace}).AddTo(ctx, mgr),
		(&unmanagedserver.Controller{Client: client, Access: resolver, Pace: resourcePace}).AddTo(mgr),
		(&biossettings.Controller{Client: client, Access: resolver, Pace: resourcePace, Options: options.BIOS}).AddTo(ctx, mgr),
		(&biossettingsset.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		(&serverclaim.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		(&servermaintenance.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		mgr.Add(&manager.Server{
			Name:            "registry",
			Server:          &http.Server{Addr: options.registryAddress(), Handler: registry, ReadTimeout: 30 * time.Second},
			ShutdownTimeout: new(time.Second),
		}),
	)
}
