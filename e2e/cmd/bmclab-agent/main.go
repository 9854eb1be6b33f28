// Command bmclab-agent runs inside the containers of a kind lab. bmclab starts it.
package main

import (
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bmclab-agent:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "await":
		return agent.AwaitFile(args[1])
	case len(args) == 1 && args[0] == "network":
		beacon, err := net.Listen("tcp4", fmt.Sprintf(":%d", agent.BeaconPort))
		if err != nil {
			return err
		}
		go agent.Beacon(beacon)
		fallthrough
	case len(args) == 1 && args[0] == "node":
		return agent.Serve(os.Stdin, os.Stdout, &agent.Kernel{})
	}
	return errors.New("this program is for bmclab to run in its containers, as: network | node | await FILE")
}
