package kind

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatAClusterNeedsGrowsWithItsNodes(t *testing.T) {
	ubuntu := capacity{inotifyInstances: 128, inotifyWatches: 8192, totalMiB: 16000, availableMiB: 14000}
	raised := capacity{inotifyInstances: 512, inotifyWatches: 524288, totalMiB: 16000, availableMiB: 14000}
	busy := capacity{inotifyInstances: 512, inotifyWatches: 524288, totalMiB: 16000, availableMiB: 300}
	for name, c := range map[string]struct {
		has              capacity
		nodes            int
		warning, refusal OmegaMatcher
	}{
		"the defaults do for one instance": {ubuntu, 2, BeEmpty(), Succeed()},
		"they may not for a full run": {ubuntu, 5, And(
			ContainSubstring("max_user_instances is 128, and 5 nodes may need 280: run `sudo sysctl fs.inotify.max_user_instances=512`"),
			ContainSubstring("`sudo sysctl fs.inotify.max_user_watches=524288`")), Succeed()},
		"they cannot for the largest":     {ubuntu, maxInstances + 1, Not(BeEmpty()), MatchError(ContainSubstring("9 nodes need at least 144"))},
		"the remedy does for the largest": {raised, maxInstances + 1, BeEmpty(), Succeed()},
		"memory in use is only warned of": {busy, 2, ContainSubstring("available memory in MiB is 300"), Succeed()},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var warnings strings.Builder
			g.Expect(c.has.check(c.nodes, &warnings)).To(c.refusal)
			g.Expect(warnings.String()).To(c.warning)
		})
	}
}
