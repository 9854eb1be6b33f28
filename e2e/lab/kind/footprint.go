package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// labLabel, on networks and simulators, is the lab's name. The nodes have kind's label in its place.
	labLabel  = "dev.bmclab.lab"
	kindLabel = "io.x-k8s.kind.cluster"
	// lockLabel, on networks, is a file that the lab's process keeps locked.
	lockLabel = "dev.bmclab.lock"
)

// footprint is all that one lab has made in an engine. The nodes' network has the lab's
// name. It is made first and removed last, so that it always leads to the rest.
type footprint struct {
	engine engine
	name   string
}

func (f footprint) simulatorImage() string { return "localhost/" + f.name + "-simulator:lab" }

// Down removes the labs whose processes have died, and nothing else.
func Down(ctx context.Context, progress io.Writer) (removed int, err error) {
	engines, err := findEngines(ctx)
	if err != nil {
		return 0, err
	}
	for _, engine := range engines {
		networks, err := engine.networks(ctx)
		if err != nil {
			return removed, err
		}
		for _, network := range networks {
			switch {
			case network.Labels[labLabel] != network.Name:
			case isHeld(network.Labels[lockLabel]):
				fmt.Fprintf(progress, "Left %s, which a running bmclab is using\n", network.Name)
			default:
				if err := (footprint{engine, network.Name}).remove(); err != nil {
					return removed, err
				}
				fmt.Fprintf(progress, "Removed %s\n", network.Name)
				removed++
			}
		}
	}
	return removed, nil
}

// isHeld is true when in doubt, as for another user's file.
func isHeld(path string) bool {
	lock := flock.New(filepath.Clean(path), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, os.ErrNotExist)
}

// remove takes no context, because it must also run after an interruption.
func (f footprint) remove() error {
	ctx := context.Background()
	if err := errors.Join(f.removeContainers(), f.removeVolumes(ctx)); err != nil {
		return err
	}
	if f.engine.hasImage(ctx, f.simulatorImage()) {
		if _, err := f.engine.run(ctx, "image", "rm", f.simulatorImage()); err != nil {
			return err
		}
	}
	networks, err := f.engine.list(ctx, "network", "ls", "--filter", "label="+labLabel+"="+f.name, "--format", "{{.Name}}")
	var last []string
	for _, network := range networks {
		if network == f.name {
			last = append(last, network)
		} else {
			err = errors.Join(err, f.each(ctx, []string{network}, "network", "rm"))
		}
	}
	if err != nil {
		return err
	}
	return f.each(ctx, last, "network", "rm")
}

func (f footprint) removeContainers() error {
	ctx := context.Background()
	for _, label := range []string{labLabel, kindLabel} {
		containers, err := f.engine.list(ctx, "ps", "--all", "--quiet", "--filter", "label="+label+"="+f.name)
		if err != nil {
			return err
		}
		command := []string{"rm", "--force", "--volumes"}
		if f.engine == podman {
			command = append(command, "--time=0") // or it waits for each node to shut down
		}
		if err := f.each(ctx, containers, command...); err != nil {
			return err
		}
	}
	return nil
}

// removeVolumes is for Podman, where kind makes each node's volume apart, with the node's name for a label.
func (f footprint) removeVolumes(ctx context.Context) error {
	if f.engine != podman {
		return nil
	}
	listing, err := f.engine.run(ctx, "volume", "ls", "--format", "{{.Name}} {{.Labels}}")
	if err != nil {
		return err
	}
	var volumes []string
	for line := range strings.Lines(listing) {
		if name, labels, _ := strings.Cut(line, " "); strings.Contains(labels, f.name+"-") {
			volumes = append(volumes, name)
		}
	}
	return f.each(ctx, volumes, "volume", "rm", "--force")
}

// each runs a command on the items, if there are any.
func (f footprint) each(ctx context.Context, items []string, command ...string) error {
	if len(items) == 0 {
		return nil
	}
	_, err := f.engine.run(ctx, append(command, items...)...)
	return err
}
