package status

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/bmclab-dev/bmclab/operator/internal/table"
)

// What a table shows unless it is asked for everything. One outage gives thousands of objects the same reason,
// and they must not push the one with another reason off the screen.
const (
	mostAlike      = 5
	mostShards     = 10
	longestMessage = 160
)

// printer writes a report for a person.
type printer struct {
	table.Table
	report *Report
	all    bool
}

// WriteTable writes the report for a person. Unless all is set, it shortens long lists and messages, and says so.
func (r *Report) WriteTable(out io.Writer, all bool) error {
	p := printer{Table: table.New(out), report: r, all: all}
	p.instances()
	p.unowned()
	for _, section := range r.sections() {
		p.section(section.title, *section.items)
	}
	if !r.NeedsAttention() {
		p.Row()
		p.Row("Nothing needs attention.")
	}
	if r.Younger > 0 {
		p.Row()
		p.Row(fmt.Sprintf("Not listed: %d younger than --older-than.", r.Younger))
	}
	if len(r.Unread) > 0 {
		p.Row()
		p.Row("Not counted: you may not list " + strings.Join(r.Unread, ", ") + ".")
	}
	return p.Flush()
}

func (p printer) instances() {
	if len(p.report.Instances) == 0 {
		p.Row("No instance is running.")
		return
	}
	p.Row(append([]string{"SCOPE", "VERSION", "LEADER"}, countHeadings...)...)
	for _, instance := range p.report.Instances {
		leader := instance.Host
		if instance.Election == "" {
			leader += " (no election)"
		}
		cells := []string{instance.Scope, cmp.Or(instance.Version, "unknown"), leader}
		p.Row(append(cells, instance.cells(instance.Objects)...)...)
	}
}

var countHeadings = []string{"BMCS", "SERVERS", "UNMANAGED", "CLAIMS", "OBJECTS", "NOT READY"}

func (c Counts) cells(objects int) (cells []string) {
	for _, kind := range []string{"BMC", "Server", "UnmanagedServer", "ServerClaim"} {
		cells = append(cells, strconv.Itoa(c.Kinds[kind]))
	}
	return append(cells, strconv.Itoa(objects), strconv.Itoa(c.NotReady))
}

func (p printer) heading(title string, count int) {
	p.Row()
	p.Row(fmt.Sprintf("%s (%d)", title, count))
}

func (p printer) unowned() {
	shards := p.report.Unowned
	if len(shards) == 0 {
		return
	}
	p.heading("Shards with no running owner", len(shards))
	p.Row("OBJECTS", "SUCH AS", "WHY")
	for i, shard := range shards {
		if i == mostShards && !p.all {
			p.Row(fmt.Sprintf("... and %d more; --all lists them", len(shards)-i))
			return
		}
		p.Row(strconv.Itoa(shard.Objects), shard.Example, p.clip(shard.Assignment))
	}
}

func (p printer) section(title string, items []Item) {
	if len(items) == 0 {
		return
	}
	p.heading(title, len(items))
	p.Row("OBJECT", "FOR", "REASON", "DETAIL")
	for _, group := range groupAlike(items) {
		for i, item := range group {
			if i == mostAlike && !p.all {
				p.Row(fmt.Sprintf("... and %d more", len(group)-i), "", item.Reason, "--all lists them")
				break
			}
			p.Row(item.Object, p.age(item), item.Reason, p.clip(item.Message))
		}
	}
}

// groupAlike groups items by kind and reason. It keeps their order, and orders the groups by their first items.
func groupAlike(items []Item) (groups [][]Item) {
	positions := map[[2]string]int{}
	for _, item := range items {
		kind, _, _ := strings.Cut(item.Object, "/")
		key := [2]string{kind, item.Reason}
		if _, seen := positions[key]; !seen {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], item)
	}
	return groups
}

func (p printer) age(item Item) string {
	if item.Since.IsZero() {
		return "unknown"
	}
	age := duration.HumanDuration(max(0, p.report.Time.Sub(item.Since))) // the cluster's clock may be ahead
	if item.OrEarlier {
		return ">=" + age
	}
	return age
}

func (p printer) clip(message string) string {
	if characters := []rune(message); len(characters) > longestMessage && !p.all {
		return string(characters[:longestMessage]) + "..."
	}
	return message
}
