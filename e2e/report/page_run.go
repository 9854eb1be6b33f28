package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// longestText is where a page cuts a body or a line.
const longestText = 8000

// pageRun is one result, as the page's script reads it. Its times are seconds from Origin.
type pageRun struct {
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Background  string         `json:"background"`
	File        string         `json:"file"`
	Seed        int64          `json:"seed,string"`
	Verdict     check.Verdict  `json:"verdict"`
	Seconds     float64        `json:"seconds"`
	Explanation string         `json:"explanation"`
	Rerun       string         `json:"rerun"`
	Steps       []pageStep     `json:"steps"`
	Instances   []pageInstance `json:"instances"`
	BMCs        []pageBMC      `json:"bmcs"`
	Hosts       []check.Host   `json:"hosts"`
	Tallies     []tally        `json:"tallies"`
	Focus       *pageFocus     `json:"focus"`
	// Abridged means that the log lines and the bodies are left out.
	Abridged bool `json:"abridged"`
	// Origin is a time of day, as messages give it.
	Origin string     `json:"origin"`
	Events []eventRow `json:"events"`
	Texts  []string   `json:"texts"`
}

// eventRow is an event's start and length in microseconds, its flags, and then indexes into the run's texts, most of which repeat.
type eventRow [11]int64

// The flags of an event's row.
const (
	flagBlocked = 1 << iota
	flagBreach
	flagFailed
	flagFaulted
)

type pageStep struct {
	Step
	Start float64 `json:"start"`
}

type pageInstance struct {
	Name     string   `json:"name"`
	Networks []string `json:"networks"`
}

type pageBMC struct {
	Name    string `json:"name"`
	Entry   string `json:"entry"`
	Network string `json:"network"`
}

// startOf skips the time that the lab took to start, which would only be a blank.
func startOf(result Result) time.Time {
	if i := slices.IndexFunc(result.Timeline, func(e Event) bool { return e.Op != "existed" }); i >= 0 {
		return result.Timeline[i].Time.Truncate(time.Millisecond)
	}
	return result.Began
}

// pageRunOf adds the result's requests to the tallies of any earlier ones.
func pageRunOf(title string, result Result, origin time.Time, counted tallies) pageRun {
	result.LastEvents = nil // the timeline has them
	counted.add(result.Timeline)
	result.Timeline = slices.DeleteFunc(slices.Clone(result.Timeline), func(e Event) bool { return e.Time.Before(origin) && e.Kind != FaultSpan })
	run := pageRun{
		Title: title, File: plaintext.Line(result.File), Seed: result.Seed, Verdict: result.Verdict, Seconds: result.Seconds,
		Rerun: plaintext.Line(result.Rerun), Background: plaintext.Line(cmp.Or(result.Background, describePoint(result.Point))),
		Origin: origin.Local().Format("15:04:05.000"), Tallies: counted.list(), Focus: focusOf(result, origin),
	}
	run.Explanation = strings.ReplaceAll(result.Explain(findingsPerRule), run.File+": ", "") + plaintext.Line(result.SkipReason)
	if result.Verdict == check.Pass {
		for _, note := range result.Notes {
			run.Explanation += "note: " + plaintext.Line(note.Message) + "\n"
		}
	}
	for _, step := range result.Steps {
		makePlain(&step.File, &step.Title, &step.Message, &step.Origin)
		run.Steps = append(run.Steps, pageStep{step, step.Began.Sub(origin).Seconds()})
	}
	for _, host := range result.Hosts {
		makePlain(&host.Network, &host.Object, &host.State, &host.Reason)
		run.Hosts = append(run.Hosts, host)
	}
	if result.Scenario != nil {
		run.addScenario(result.Scenario)
	}
	run.Events, run.Texts = pack(result.Timeline, origin)
	return run
}

func makePlain(texts ...*string) {
	for _, text := range texts {
		*text = plaintext.Line(*text)
	}
}

func (run *pageRun) addScenario(s *scenario.Scenario) {
	run.Description = plaintext.Block(s.Description)
	for _, instance := range s.Instances {
		networks := slices.Clone(instance.Networks)
		for i := range networks {
			makePlain(&networks[i])
		}
		run.Instances = append(run.Instances, pageInstance{instance.Name, networks})
	}
	for _, entry := range s.Fleet {
		for _, name := range entry.BMCNames() {
			run.BMCs = append(run.BMCs, pageBMC{name, entry.Name, plaintext.Line(entry.Network)})
		}
	}
}

// describePoint says in words what a sweep did to a run, or nothing.
func describePoint(point *scenario.SweepPoint) string {
	if point == nil {
		return ""
	}
	return fmt.Sprintf("A sweep perturbed this run at %s: %s.", point, map[scenario.Perturbation]string{
		scenario.CrashBefore:   "the sender was killed before that write took effect",
		scenario.CrashAfter:    "a process was killed just after that write took effect",
		scenario.LostReply:     "that write took effect, and its reply was lost",
		scenario.Conflict:      "that write was refused with a conflict",
		scenario.WatchReleased: "that watch was held for a while, and then delivered",
		scenario.WatchExpired:  "that watch was held for a while, and then expired",
	}[point.What])
}

func pack(events []Event, origin time.Time) (rows []eventRow, texts []string) {
	indexes := map[string]int64{}
	indexOf := func(text string, isBody bool) int64 {
		key := text
		if isBody {
			key = "\n" + text // a body keeps its lines, so it shares no entry with another text
		}
		if _, known := indexes[key]; !known {
			indexes[key], texts = int64(len(texts)), append(texts, displayed(text, isBody))
		}
		return indexes[key]
	}
	for _, event := range events {
		// A change that leaves the summary as it was is better told by its fields.
		if event.Kind == APIWrite && event.Op == "change" && (event.routine || event.Detail == "") && event.Body != "" {
			event.Detail = fmt.Sprintf("%.200s", strings.ReplaceAll(event.Body, "\n", "  "))
		}
		if event.rule != "" {
			event.Outcome = strings.TrimPrefix(event.Outcome+", breaks "+event.rule, ", ")
		}
		row := eventRow{event.Time.Sub(origin).Microseconds(), event.Took.Microseconds(), flagsOf(event)}
		for i, text := range []string{string(event.Kind), event.Sender, event.Target, event.BMC, event.Op, event.Detail, event.Outcome} {
			row[3+i] = indexOf(text, false)
		}
		row[len(row)-1] = indexOf(event.Body, true)
		rows = append(rows, row)
	}
	return rows, texts
}

func displayed(text string, keepLines bool) string {
	if short := fmt.Sprintf("%.*s", longestText, text); len(short) < len(text) {
		text = short + "…"
	}
	if !keepLines {
		return plaintext.Line(text)
	}
	lines := strings.Split(text, "\n")
	for i := range lines {
		makePlain(&lines[i])
	}
	return strings.Join(lines, "\n")
}

func flagsOf(event Event) (flags int64) {
	for _, flag := range []struct {
		bit   int64
		isSet bool
	}{{flagBlocked, event.Blocked}, {flagBreach, event.Breach}, {flagFailed, event.Failed}, {flagFaulted, event.Faulted}} {
		if flag.isSet {
			flags |= flag.bit
		}
	}
	return flags
}
