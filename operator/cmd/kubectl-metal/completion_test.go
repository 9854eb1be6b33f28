package main

import (
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestKubectlsCompleterOffersKindsAndThenNames(t *testing.T) {
	c := newCluster(t)
	c.add(bmc("a", "left", "192.0.2.1", "login"), bmc("b", "right", "192.0.2.2", "login"))
	offered := func(typed string) string {
		var out strings.Builder
		run(c.ctx, argumentsOf([]string{"/bin/" + completerName, "move", "--kubeconfig=" + c.kubeconfig, typed}), &out, io.Discard)
		return out.String()
	}

	c.Expect(offered("b")).To(ContainSubstring("bmc/\nendpoint/\n"))
	c.Expect(offered("bmcs/")).To(ContainSubstring("bmcs/left\nbmcs/right\n:"))
	c.Expect(offered("server/")).NotTo(ContainSubstring("left"))
}
