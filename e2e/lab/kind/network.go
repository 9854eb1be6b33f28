package kind

import (
	"context"
	"fmt"
)

// network is an internal container network, with its simulator's container. Scenarios take turns on it.
type network struct {
	addressing
	name  string
	agent *session
}

func (c *cluster) createNetwork(ctx context.Context, name string, addresses addressing, flags ...string) error {
	args := append([]string{
		"network", "create", "--subnet", addresses.String(), "--label", labLabel + "=" + c.name, "--label", lockLabel + "=" + c.lock.Path(),
	}, flags...)
	_, err := c.engine.run(ctx, append(args, name)...)
	return err
}

// ensureNetworks adds networks until there are so many.
func (c *cluster) ensureNetworks(ctx context.Context, count int) error {
	flags := []string{"--internal"}
	if c.engine == podman {
		flags = append(flags, "--disable-dns") // or attaching a node would change its resolvers
	}
	for number := len(c.networks) + 1; number <= count; number++ {
		n := &network{addressing: networkIn(c.subnet, number), name: fmt.Sprintf("%s-bmcs%d", c.name, number)}
		err := c.createNetwork(ctx, n.name, n.addressing, flags...)
		if err != nil {
			return err
		}
		// Without a log, because its output holds passwords.
		n.agent, err = startAgent(c.engine, n.name, "run", "--name", n.name, "--label", labLabel+"="+c.name, "--interactive", "--pull=never",
			"--log-driver=none", "--read-only", "--tmpfs=/tmp", "--cap-add=NET_ADMIN",
			"--network", n.name, "--ip", n.simulator().String(), c.simulatorImage(), "network")
		if err != nil {
			return err
		}
		c.networks = append(c.networks, n)
	}
	return nil
}
