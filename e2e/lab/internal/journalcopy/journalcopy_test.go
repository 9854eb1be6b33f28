package journalcopy_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/lab/internal/journalcopy"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func TestACopyFollowsOutcomesAndOutlastsAClearedJournal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, source := NewWithT(t), journal.New(-1)
		var kept journalcopy.Copy
		read := func() (statuses []string) {
			kept.Update(source.Select(journal.Filter{}, kept.After()))
			for _, entry := range kept.Entries() {
				statuses = append(statuses, fmt.Sprint(entry.Seq, ":", entry.Status))
			}
			return statuses
		}
		answered := journal.Entry{Status: 200, Done: true}
		held := source.Add(journal.Entry{})
		source.Add(answered)
		g.Expect(read()).To(HaveExactElements("1:0", "2:200"))
		held.Status, held.Done = 503, true
		source.Amend(held)
		source.Add(journal.Entry{})
		g.Expect(read()).To(HaveExactElements("1:503", "2:200", "3:0"))

		source.Add(answered) // it is lost before it is read
		source.Clear()
		time.Sleep(time.Second) // on the test's own clock
		source.Add(answered)
		for range 2 {
			g.Expect(read()).To(HaveExactElements("1:503", "2:200", "3:0", "5:200"))
		}
		kept.Forget(time.Now())
		g.Expect(read()).To(HaveExactElements("5:200"))
	})
}
