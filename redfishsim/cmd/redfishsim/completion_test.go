package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestCompletionOffersTheCatalogAndTheRunningBMCs(t *testing.T) {
	g := NewWithT(t)
	serve(t, "--count", "2")
	offered := func(words ...string) string {
		return command(t, append(append([]string{"__complete"}, words...), "")...).Out
	}

	g.Expect(offered("serve", "--profile")).To(ContainSubstring("dell\n"))
	g.Expect(offered("add", "rack", "--quirk")).To(ContainSubstring("wedged\tEvery request gets 504"))
	g.Expect(offered("journal", "--op")).To(ContainSubstring("WriteBIOS\n"))
	g.Expect(offered("journal", "--bmc")).To(HavePrefix("bmc-0\nbmc-1\n:"))
	g.Expect(offered("restart")).To(HavePrefix("bmc-0\nbmc-1\n:"))
	g.Expect(offered("host", "bmc-0")).To(HavePrefix("powerOn\n"))
}
