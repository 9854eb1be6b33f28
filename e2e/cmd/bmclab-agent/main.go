// Command bmclab-agent runs inside the containers of a kind lab. bmclab starts it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"runtime/debug"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

const usage = `bmclab runs this program inside the containers of a kind lab. Keep the two in one folder.

Examples:
  bmclab-agent network      serve a network's BMCs, on orders from standard input
  bmclab-agent node         act on a worker node, likewise
  bmclab-agent await FILE   wait until the file exists
  bmclab-agent --version`

func main() {
	printVersion := flag.Bool("version", false, "")
	flag.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	flag.Parse()
	if info, ok := debug.ReadBuildInfo(); ok && *printVersion {
		fmt.Println("bmclab-agent", info.Main.Version)
	} else if err := run(flag.Args()); err != nil {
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
	return errors.New(usage)
}
