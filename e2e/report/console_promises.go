package report

import (
	"cmp"
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/internal/invariant"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// mostNamed is how many scenarios a line of the summary names.
const mostNamed = 3

// promises have their words, the tag of the scenarios that are about them, and the invariants whose breach breaks them.
var promises = []struct {
	promise    check.Promise
	words, tag string
	invariants []string
}{
	{check.ShardsKeepApart, "BMC traffic never crosses a shard", "sharding", []string{invariant.BMCIsolation, invariant.DrainKept}},
	{check.ForeignIsNotFound, "A foreign reference is NotFound", "references", []string{invariant.APIIsolation, invariant.ForeignSecretsUnread}},
	{
		check.GateHolds, "An unmanaged host's BIOS changes only through its gate", "unmanaged",
		[]string{invariant.MaintenanceGate, invariant.UnmanagedHandsOff},
	},
}

// printPromises says which scenarios showed each promise, or broke it.
func (c *Console) printPromises(results []Result) {
	for i, p := range promises {
		// The scenarios that were written to show it are named first.
		results := slices.SortedStableFunc(slices.Values(results), func(a, b Result) int {
			return cmp.Compare(countTags(b, p.tag, "core"), countTags(a, p.tag, "core"))
		})
		shown := namesOf(results, func(r Result) bool { return slices.Contains(r.Promises, p.promise) })
		broken := namesOf(results, func(r Result) bool {
			return slices.ContainsFunc(r.Violations, func(f check.Finding) bool { return slices.Contains(p.invariants, f.Rule) })
		})
		switch c.printf("%d. %s\n", i+1, p.words); {
		case len(broken) > 0:
			c.printf("   %s in %s\n", c.paint(check.Fail, "BROKEN"), plaintext.List(broken, mostNamed))
		case len(shown) > 0:
			c.printf("   %s by %s\n", c.paint(check.Pass, "shown"), plaintext.List(shown, mostNamed))
		default:
			c.printf("   %s: no scenario that passed put it to the test\n", c.paint(check.Inconclusive, "not shown"))
		}
	}
	c.printf("\n")
}

func namesOf(results []Result, counts func(Result) bool) (names []string) {
	for _, result := range results {
		if counts(result) && !slices.Contains(names, result.Name) {
			names = append(names, result.Name)
		}
	}
	return names
}

func countTags(result Result, tags ...string) (count int) {
	for _, tag := range tags {
		if result.Scenario != nil && slices.Contains(result.Scenario.Tags, tag) {
			count++
		}
	}
	return count
}
