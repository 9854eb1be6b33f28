package lab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// StepError is an action that did not go as the scenario says. Any other error means that the lab itself broke.
type StepError struct {
	Message string
	// Output is what a program printed, if the step ran one.
	Output string
}

func (e *StepError) Error() string { return e.Message }

func stepErrorf(format string, args ...any) error {
	return &StepError{Message: fmt.Sprintf(format, args...)}
}

// Options tune a lab.
type Options struct {
	Seed int64
	// StartTimeout is how long an instance may take to watch the API.
	StartTimeout time.Duration
	// OperatorArgs, if set, are those that the backend adds to every instance's flags. It is a pointer so that Options stay comparable.
	OperatorArgs *[]string
	// Metrics turns on the metrics of the instances whose profile says how, for [Lab.Metrics].
	Metrics bool
}

// Lab is the running world of one scenario. Its methods are for one goroutine.
type Lab struct {
	// BMCs says how to reach each BMC. A hardware step replaces the map.
	BMCs map[string]scenario.BMCValues
	// Aliases are the names that steps have given to replicas so far.
	Aliases scenario.Aliases
	// Sweep is set in the runs of a sweep.
	Sweep *MoveSweep

	scenario *scenario.Scenario
	options  Options
	site     Site
	proxy    *apiproxy.Proxy
	api      client.Client
	audit    *history.AuditLog
	recorder *history.Recorder
	boots    *bootService
	// passwords are those that the BMCs started with.
	passwords map[string]string
	runs      []*run
	actors    []actorRun
	logs      logReader
	faults    faultLog

	stopServices context.CancelFunc
	services     sync.WaitGroup
	lapses       lapses
}

// Open builds a scenario's fleet, enrols it, sets the opening faults and starts the actors. No instance runs yet.
func Open(ctx context.Context, backend Backend, s *scenario.Scenario, options Options) (*Lab, error) {
	boots, proxy := newBootService(), apiproxy.New(options.Seed)
	site, err := backend.Prepare(ctx, Plan{
		Scenario: s, Seed: options.Seed, OnBoot: boots.hostBooted, Intercept: proxy.Intercept, Metrics: options.Metrics,
	})
	if err != nil {
		return nil, err
	}
	l := &Lab{BMCs: site.Fleet().BMCs(), Aliases: scenario.Aliases{}, scenario: s, options: options, site: site, proxy: proxy}
	l.boots, l.passwords = boots, map[string]string{}
	for name, bmc := range l.BMCs {
		l.passwords[name] = bmc.Password
	}
	if err := l.populate(ctx, boots); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Lab) populate(ctx context.Context, boots *bootService) (err error) {
	config, audit := l.site.API()
	l.audit = audit
	if l.api, err = client.New(config, client.Options{FieldValidation: "Strict"}); err != nil {
		return err
	}
	var resources []schema.GroupVersionResource
	for _, kind := range l.scenario.Watched {
		resources = append(resources, kind.Resource)
	}
	if l.recorder, err = history.Record(ctx, config, audit, resources); err != nil {
		return err
	}

	var serviceCtx context.Context
	serviceCtx, l.stopServices = context.WithCancel(context.WithoutCancel(ctx))
	collector := newGarbageCollector(l.api, &l.lapses)
	l.services.Go(func() {
		l.recorder.Follow(serviceCtx, func(change history.Change) { collector.observe(serviceCtx, change) })
	})
	l.services.Go(func() {
		var writes errgroup.Group
		writes.SetLimit(parallelBoots)
		l.recorder.Follow(serviceCtx, func(change history.Change) { boots.observe(serviceCtx, l.api, &writes, &l.lapses, change) })
		_ = writes.Wait() // the lapses have the errors
	})
	l.services.Go(func() { boots.runProbes(serviceCtx, l.site) })

	for i := range l.scenario.Faults {
		if err := l.addFault(&l.scenario.Faults[i]); err != nil {
			return err
		}
	}
	if err := l.enrol(ctx); err != nil {
		return err
	}
	return l.startActors()
}

// Config returns an administrator's access to the API server.
func (l *Lab) Config() *rest.Config {
	config, _ := l.site.API()
	return rest.CopyConfig(config)
}

// Kubeconfig is [Lab.Config] as a file.
func (l *Lab) Kubeconfig() ([]byte, error) { return kubeconfigOf(l.Config()) }

// Controls is [Fleet.Controls].
func (l *Lab) Controls() map[string]http.Handler { return l.site.Fleet().Controls() }

// Metrics is [Monitored.Metrics], or nothing on a backend that lacks it.
func (l *Lab) Metrics() map[string]http.Handler {
	if site, ok := l.site.(Monitored); ok {
		return site.Metrics()
	}
	return nil
}

// Certificates returns what a client of the BMCs is to trust, as PEM. A backend may have none to give.
func (l *Lab) Certificates() []byte {
	if site, ok := l.site.(interface{ Certificates() []byte }); ok {
		return site.Certificates()
	}
	return nil
}

// Do carries out a step that is no assertion and no save.
func (l *Lab) Do(ctx context.Context, step *scenario.Step) error {
	switch {
	case step.Refused != nil:
		return l.expectRefusal(ctx, step.Refused)
	case step.Instance != nil:
		return l.actOnInstance(ctx, step.Instance)
	case step.Host != nil:
		return l.actOnHosts(step.Host)
	case step.Hardware != nil:
		return l.actOnHardware(step.Hardware)
	case step.Run != nil:
		return l.runProgram(ctx, step.Run)
	case step.Fault != nil:
		return l.addFault(step.Fault)
	case step.Clear != "":
		return l.clearFault(step.Clear)
	default:
		return l.expectSuccess(ctx, &step.Edit)
	}
}

// Snapshot returns the history so far, once every source has caught up with the moment of the call.
// It changes nothing in the lab.
func (l *Lab) Snapshot(ctx context.Context) (*history.History, error) { return l.snapshot(ctx, false) }

func (l *Lab) snapshot(ctx context.Context, allGone bool) (*history.History, error) {
	h, err := l.recorder.Snapshot(ctx, l.processes()...)
	if err != nil {
		return nil, err
	}
	var gaps []string
	if h.Fleet, gaps, err = l.site.Fleet().Observe(ctx, allGone); err != nil {
		return nil, err
	}
	l.proxy.AddEvidence(h)
	h.Gaps, h.Processes = slices.Concat(h.Gaps, gaps, l.lapses.list()), l.processes()
	h.MarkDeposed()
	h.Fleet.Passwords, h.Actors = l.passwords, l.actorProcesses()
	l.faults.update(slices.Concat(h.Fleet.Rules, l.proxy.Rules()), h)
	h.Faults = slices.Clone(l.faults)
	if l.scenario.ReadsLogs {
		l.logs.addEvidence(h, slices.Concat(l.runs, l.actorRuns()))
	}
	return h, nil
}

func (l *Lab) processes() []history.Process {
	var processes []history.Process
	for _, run := range l.runs {
		processes = append(processes, run.record())
	}
	return processes
}

// Finish stops every instance and actor, and returns the whole history.
func (l *Lab) Finish(ctx context.Context) (*history.History, error) {
	stopAll(ctx, slices.Concat(l.runs, l.actorRuns()))
	h, err := l.snapshot(ctx, true)
	if err != nil {
		return nil, err
	}
	for i, run := range l.runs {
		output := run.Output()
		h.Processes[i].Output, h.Processes[i].OutputCut = output, len(output) >= supervise.TailBytes
	}
	return h, nil
}

// Logs returns what each replica has printed, by instance/replica, and each actor, by its name.
func (l *Lab) Logs() map[string]string {
	logs := map[string]string{}
	for _, run := range slices.Concat(l.runs, l.actorRuns()) {
		logs[run.sender] += run.Output()
	}
	return logs
}

// Close ends whatever still runs.
func (l *Lab) Close() error {
	l.proxy.Close()
	if l.stopServices != nil {
		l.stopServices()
		l.services.Wait()
		l.recorder.Stop()
	}
	return l.site.Close()
}
