package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
)

// capacity is what the engine's kernel has of the resources that kind is known to run out of.
type capacity struct {
	inotifyInstances, inotifyWatches int
	totalMiB, availableMiB           int
}

var capacityText = regexp.MustCompile(`(?s)^(\d+)\n(\d+)\nMemTotal: +(\d+) kB\n.*MemAvailable: +(\d+) kB\n`)

// readCapacity asks from inside a container, because the engine may run in a virtual machine.
func readCapacity(ctx context.Context, engine engine, nodeImage string) (capacity, error) {
	output, err := engine.run(ctx, "run", "--rm", "--pull=never", "--network=none", "--entrypoint=cat", nodeImage,
		"/proc/sys/fs/inotify/max_user_instances", "/proc/sys/fs/inotify/max_user_watches", "/proc/meminfo")
	if err != nil {
		return capacity{}, fmt.Errorf("reading the engine's limits: %w", err)
	}
	match := capacityText.FindStringSubmatch(output)
	if match == nil {
		return capacity{}, fmt.Errorf("reading the engine's limits: %s printed %.200q", engine, output)
	}
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // the pattern lets only digits through
		return n
	}
	return capacity{number(1), number(2), number(3) >> 10, number(4) >> 10}, nil
}

// check refuses a cluster that cannot work, and warns of one that may not. The least amounts are
// below what a cluster was measured to use. The advised ones leave room for other programs and node images.
func (c capacity) check(nodes int, warnings io.Writer) error {
	const moreMemory = "free some, give the engine's virtual machine more, or choose scenarios with fewer instances"
	sysctl := func(name string, value int) string {
		return fmt.Sprintf("run `sudo sysctl %s=%d` where the engine runs, which may be a virtual machine", name, value)
	}
	const instances, watches = "fs.inotify.max_user_instances", "fs.inotify.max_user_watches"
	var problems []error
	for _, resource := range []struct {
		name                 string
		have, least, advised int
		remedy               string
	}{
		{instances, c.inotifyInstances, 16 * nodes, 56 * nodes, sysctl(instances, 512)},
		{watches, c.inotifyWatches, 128 * nodes, 4096 * nodes, sysctl(watches, 524288)},
		{"the engine's memory in MiB", c.totalMiB, 256 + 128*nodes, 0, moreMemory},
		// Caches that could be freed may count as in use, so this is no ground to refuse.
		{"the engine's available memory in MiB", c.availableMiB, 0, 1024 + 384*nodes, moreMemory},
	} {
		shortfall := func(verb string, want int) string {
			return fmt.Sprintf("%s is %d, and %d nodes %s %d: %s", resource.name, resource.have, nodes, verb, want, resource.remedy)
		}
		if resource.have < resource.least {
			problems = append(problems, errors.New(shortfall("need at least", resource.least)))
		} else if resource.have < resource.advised {
			fmt.Fprintf(warnings, "  warning: %s\n", shortfall("may need", resource.advised))
		}
	}
	return errors.Join(problems...)
}
