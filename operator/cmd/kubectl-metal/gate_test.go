package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestGateChoosesItsHostsOrSaysWhyNot(t *testing.T) {
	c := newCluster(t)
	for _, name := range []string{"b", "a"} {
		c.add(bmc("x", name, "192.0.2.1", name), "x UnmanagedServer "+name+" spec: {bmcRef: {name: "+name+"}}")
	}
	c.add(`x BIOSSettings tune spec: {version: "1", unmanagedServerRef: {name: a}}`)

	for line, problem := range map[string]string{
		"--ironic":                           "give the names of UnmanagedServers",
		"--ironic --selector=":               "a --selector that is not empty",
		"a -l x --ironic":                    "not both",
		"a":                                  "say who reboots the hosts",
		"a --reboot-command=":                "--reboot-command is empty",
		"a --reboot-command=true --ironic":   "goes with neither",
		"a --reboot-command=true --hard":     "--hard needs --ironic",
		"a --no-reboot --reboot-tenants":     "contradict",
		"a --no-reboot --max-in-progress=0":  "at least 1",
		"a --no-reboot --boot-timeout=-1m":   "--boot-timeout must be from 1s",
		"a typo --no-reboot":                 `there is no UnmanagedServer "typo"`,
		"server/a --no-reboot":               `there is no UnmanagedServer "server/a"`,
		"-l rack=1 --no-reboot":              `no UnmanagedServer matches "rack=1"`,
		"-l (( --no-reboot":                  "--selector: ",
		"a --ironic --os-cloud=no-such-name": "no-such-name",
	} {
		c.expect(exitError, ContainSubstring(problem), append([]string{"gate"}, strings.Fields(line)...)...)
	}

	c.expect(0, MatchRegexp(`DETAIL\nb +Unchanged .* no firmware and no BIOSSettings name it\n$`),
		"gate", "b", "unmanagedserver.metal.ironcore.dev/b", "--no-reboot")
	c.expect(exitFindingOrRefusal, MatchRegexp(`\na +Failed .* an operator to look at BIOSSettings/tune\nb +NotStarted`),
		"gate", "-l", "metal.ironcore.dev/watch-filter=x", "--no-reboot", "--operator-timeout=1s")
}
