package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/internal/live"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// lookInterval is the shortest time between looks at a running lab.
const lookInterval = time.Second

// serveLab offers a running lab to its user until the context ends. A detached command exits with status once the lab is on offer.
func serveLab(ctx context.Context, world *lab.Lab, job e2e.Job, dir string, out io.Writer, status int) (err error) {
	tour := tour{scenario: job.Scenario, bmcs: world.BMCs, dir: dir}
	if err := writeAccessFiles(world, tour); err != nil {
		return err
	}
	var servers loopbackServers
	defer servers.close()
	if tour.controls, err = servers.serve(world.Controls()); err != nil {
		return fmt.Errorf("serving the control API: %w", err)
	}
	if tour.metrics, err = servers.serve(world.Metrics()); err != nil {
		return fmt.Errorf("serving metrics: %w", err)
	}
	monitor := live.NewMonitor(world, job.Scenario, job.Seed, live.DefaultLimits)
	view, err := servers.serve(map[string]http.Handler{"": monitor})
	if err != nil {
		return fmt.Errorf("serving the live view: %w", err)
	}
	tour.view = view[""]
	tour.print(out)
	if err := letGo(status); err != nil {
		return err
	}
	return tend(ctx, world, monitor, dir, out)
}

// tend keeps the live view and the log files up to date, and prints each breach.
func tend(ctx context.Context, world *lab.Lab, monitor *live.Monitor, dir string, out io.Writer) error {
	for written := map[string]string{}; ; {
		began, logs := time.Now(), world.Logs()
		for sender, output := range logs {
			if old, exists := written[sender]; exists && old == output {
				continue
			}
			if err := os.WriteFile(filepath.Join(dir, logName(sender)), []byte(output), 0o600); err != nil {
				return err
			}
		}
		written = logs
		breaches, err := monitor.Look(ctx, logs)
		if err != nil {
			return fmt.Errorf("showing the lab: %w", err)
		}
		for _, breach := range breaches {
			fmt.Fprintf(out, "broken invariant %s: %s\n", breach.Rule, plaintext.Block(breach.Message))
		}
		select {
		// A large lab is looked at less often, to leave the processor to the operators.
		case <-time.After(max(lookInterval, 5*time.Since(began))):
		case <-ctx.Done():
			return nil
		}
	}
}

// bmcLogin is an entry of the file of credentials.
type bmcLogin struct {
	URL      string `json:"url"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// writeAccessFiles writes what a client needs of the API server and of the BMCs, for the user's eyes only.
func writeAccessFiles(world *lab.Lab, t tour) error {
	logins := map[string]bmcLogin{}
	for name, bmc := range world.BMCs {
		logins[name] = bmcLogin{urlOf(bmc), bmc.Username, bmc.Password}
	}
	var credentials bytes.Buffer
	kubeconfig, err := world.Kubeconfig()
	return errors.Join(err, plaintext.WriteJSON(&credentials, logins, "  "),
		os.WriteFile(t.kubeconfig(), kubeconfig, 0o600),
		os.WriteFile(t.credentials(), credentials.Bytes(), 0o600),
		os.WriteFile(t.certificate(), world.Certificates(), 0o600))
}
