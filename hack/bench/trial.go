package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/check"
)

// usualPace undoes the short intervals that the lab passes.
const usualPace = "--server-resync-interval=2m, --power-polling-interval=5s, --power-polling-timeout=2m, --resource-polling-interval=5s"

// trial is a running lab. After an error, it takes no more steps.
type trial struct {
	*e2e.Trial
	ctx context.Context
	api client.WithWatch
	err error
}

func underTest() e2e.Options {
	return e2e.Options{Operator: *operator, OperatorArgs: operatorArgs, OperatorProfile: *profile, CRDDir: *crds}
}

// withLab builds a scenario's lab on a fresh control plane. What use measures counts only if the verdict is a pass.
func withLab(ctx context.Context, scenario string, use func(*trial)) error {
	return withLabOf(ctx, underTest(), scenario, use)
}

func withLabOf(ctx context.Context, operator e2e.Options, scenario string, use func(*trial)) (err error) {
	runner, err := e2e.NewRunner(operator)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()
	parsed, err := runner.Parse("bench", "apiVersion: bmclab/v1\nkind: Scenario\nname: bench\n"+scenario)
	if err != nil {
		return err
	}
	t := &trial{ctx: ctx}
	parsed.Proxied = nil // no benchmark has a fault of the API server
	if t.Trial, err = runner.Start(ctx, e2e.Job{Scenario: parsed, Seed: 1}); err != nil {
		return err
	}
	if t.connect(); t.err == nil {
		use(t)
	}
	result, err := t.Finish(ctx)
	if err == nil && result.Verdict != check.Pass {
		err = errors.New(result.Explain(3))
	}
	return errors.Join(t.err, err)
}

// do takes steps, and returns the seconds that they took.
func (t *trial) do(format string, args ...any) float64 {
	began := time.Now()
	if t.err == nil {
		t.err = t.Do(t.ctx, "bench", fmt.Sprintf(format, args...))
	}
	return time.Since(began).Seconds()
}

// awaitReason waits until so many objects of a kind have a reason in their Ready condition.
func (t *trial) awaitReason(kind, reason string, count int) {
	t.do("eventually: {objects: %s, condition: {type: Ready, reason: %s}, count: %d, within: 10m}", kind, reason, count)
}
