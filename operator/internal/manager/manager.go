// Package manager wires the scope, the connection pool and the controllers into one instance.
package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/alerts"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biossettingsset"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/biosversionset"
	bmccontroller "github.com/bmclab-dev/bmclab/operator/internal/controller/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcsettings"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcsettingsset"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcuser"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/bmcversionset"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/endpoint"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/firmware"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/lifecycle"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/readinessrule"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/server"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/serverbootconfiguration"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/serverclaim"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/servermaintenance"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/unmanagedserver"
	"github.com/bmclab-dev/bmclab/operator/internal/metrics"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Run runs an instance until the context ends, and then logs out of every BMC.
// It checks the options before it asks for the API server's address.
func Run(ctx context.Context, options Options, apiServer func() (*rest.Config, error)) error {
	environmentErr := options.Scope.ReadEnvironment()
	owned, scopeErr := scope.New(options.Scope)
	optionsErr := options.complete()
	tlsConfig, tlsErr := options.bmcTLS()
	hostKeys, hostKeysErr := options.bmcHostKeys()
	if err := errors.Join(environmentErr, scopeErr, optionsErr, tlsErr, hostKeysErr); err != nil {
		return err
	}
	logger := log.FromContext(ctx).WithValues("scope", owned.String())
	if options.Scope.IgnoresAnnotation() {
		logger.Info("Warning: SCOPE_ANNOTATION has no effect without ENABLE_ANNOTATION_SCOPING=true")
	}
	for _, name := range options.withoutEffect {
		logger.Info("A flag has no effect", "flag", "--"+name, "why", flagsWithoutEffect[name])
	}
	restConfig, err := apiServer()
	if err != nil {
		return fmt.Errorf("finding the API server: %w", err)
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}

	counts := metrics.New(owned.String())
	mgr, client, err := owned.NewManager(restConfig, manager.Options{
		Scheme:                  scheme,
		Logger:                  logger,
		Metrics:                 options.Metrics.Serving(counts),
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
	pool := bmc.NewPool(bmc.Options{TLS: tlsConfig, RequestTimeout: options.RequestTimeout, Rate: options.RequestRate, Observe: counts.Request, HostKeys: hostKeys})
	defer pool.Close()

	if err := access.AddIndex(ctx, mgr.GetFieldIndexer()); err != nil && ctx.Err() == nil {
		return fmt.Errorf("watching the API (are the CRDs installed?): %w", err)
	}
	err = errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		client.Publish(mgr, options.Server.Namespace, options.Server.RegistryURL),
		counts.CountObjects(client.Reader, scheme),
		addControllers(ctx, mgr, client, access.NewResolver(client, pool, options.Protocol), counts, options),
	)
	if ctx.Err() != nil {
		return nil // being stopped during the start is no failure
	} else if err != nil {
		return err
	}
	return runUntilStopped(ctx, mgr)
}

// runUntilStopped also returns if the context ends while the caches are still
// filling. The manager would wait for them for ever, and has started nothing yet that needs an end.
func runUntilStopped(ctx context.Context, mgr manager.Manager) error {
	ended := make(chan error, 1)
	synced := make(chan bool, 1)
	go func() { ended <- mgr.Start(ctx) }()
	go func() { synced <- scope.AwaitCaches(ctx, mgr) }()
	select {
	case err := <-ended:
		return err
	case filled := <-synced:
		if !filled {
			return nil
		}
		return <-ended
	}
}

func addControllers(ctx context.Context, mgr manager.Manager, client *scope.Client, resolver *access.Resolver, counts *metrics.Metrics, options Options) error {
	pace := func(resync, poll time.Duration, workers int) loop.Pace {
		return loop.Pace{Clock: options.clock, Resync: resync, Poll: poll, Workers: workers, Quiet: options.QuietEnrolment}
	}
	resourcePace := pace(options.Resync, options.ResourcePoll, options.ServerWorkers)
	powerPace := pace(options.Resync, options.PowerPoll, options.ServerWorkers)
	claimPace := pace(options.Resync, 0, options.ClaimWorkers)
	contactPace := pace(options.Resync, options.ResourcePoll, options.BMCWorkers)
	maintenancePace := pace(options.MaintenanceResync, 0, options.ClaimWorkers)

	if options.BMC.EventURL != "" {
		receiver := alerts.Receiver{BMCs: client.Reader, Events: mgr.GetEventRecorder("metal-operator"), Count: counts.Notification}
		if err := serve(mgr, "events", options.listenAddress(options.EventPort), receiver.Handler()); err != nil {
			return err
		}
	}
	registry, err := (&server.Controller{Client: client, Access: resolver, Pace: powerPace, Options: options.Server, Passed: counts.ServerPass}).AddTo(ctx, mgr)
	if err != nil {
		return err
	}
	return errors.Join(
		lifecycle.AddIndex(ctx, mgr.GetFieldIndexer()),
		(&bmccontroller.Controller{Client: client, Access: resolver, Pace: contactPace, Options: options.BMC}).AddTo(ctx, mgr),
		(&endpoint.Controller{Client: client, Access: resolver, Pace: contactPace, Devices: options.devices}).AddTo(ctx, mgr),
		(&bmcuser.Controller{Client: client, Access: resolver, Pace: resourcePace}).AddTo(ctx, mgr),
		(&unmanagedserver.Controller{Client: client, Access: resolver, Pace: resourcePace}).AddTo(mgr),
		(&biossettings.Controller{Client: client, Access: resolver, Pace: resourcePace, Options: options.BIOS}).AddTo(ctx, mgr),
		(&bmcsettings.Controller{Client: client, Access: resolver, Pace: resourcePace, Namespace: options.Server.Namespace, Retries: options.BIOS.Retries}).AddTo(ctx, mgr),
		(&firmware.Controller{Client: client, Access: resolver, Pace: resourcePace, Options: options.Firmware}).AddTo(ctx, mgr),
		(&biossettingsset.Controller{Client: client, Pace: claimPace, Retries: options.BIOS.Retries}).AddTo(ctx, mgr),
		(&biosversionset.Controller{Client: client, Pace: claimPace, Retries: options.BIOS.Retries}).AddTo(ctx, mgr),
		(&bmcsettingsset.Controller{Client: client, Pace: claimPace, Retries: options.BIOS.Retries}).AddTo(ctx, mgr),
		(&bmcversionset.Controller{Client: client, Pace: claimPace, Retries: options.BIOS.Retries}).AddTo(ctx, mgr),
		(&serverbootconfiguration.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		(&readinessrule.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		(&serverclaim.Controller{Client: client, Pace: claimPace}).AddTo(ctx, mgr),
		(&servermaintenance.Controller{Client: client, Pace: maintenancePace}).AddTo(ctx, mgr),
		serve(mgr, "registry", options.listenAddress(options.RegistryPort), registry),
	)
}

func serve(mgr manager.Manager, name, address string, handler http.Handler) error {
	return mgr.Add(&manager.Server{
		Name: name, Server: &http.Server{Addr: address, Handler: handler, ReadTimeout: 30 * time.Second}, ShutdownTimeout: new(time.Second),
	})
}
