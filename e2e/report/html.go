package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
)

//go:embed page
var pageFiles embed.FS

// page is what the template of report.html is given.
type page struct {
	Tally Tally
	Runs  []pageRun
	// The hashes let the page's own style and script run, and no other.
	Style                 template.CSS
	Script                template.JS
	StyleHash, ScriptHash string
}

// pageRun is one result, as the page's script reads it.
type pageRun struct {
	Title       string         `json:"title"`
	Description string         `json:"description"`
	File        string         `json:"file"`
	Seed        int64          `json:"seed,string"`
	Verdict     check.Verdict  `json:"verdict"`
	Seconds     float64        `json:"seconds"`
	Explanation string         `json:"explanation"`
	Rerun       string         `json:"rerun"`
	Steps       []pageStep     `json:"steps"`
	Instances   []pageInstance `json:"instances"`
	BMCs        []pageBMC      `json:"bmcs"`
	// Origin is the time of day from which the steps and the events count, as messages give it.
	Origin string `json:"origin"`
	// Events are rows of numbers: microseconds, flags, and then indexes into Texts. Most texts repeat.
	Events [][8]int64 `json:"events"`
	Texts  []string   `json:"texts"`
}

type pageStep struct {
	Step
	// Start is in seconds from the start of the run.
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

// The flags of an event's row.
const (
	flagBlocked = 1 << iota
	flagBreach
)

// WriteHTML writes a page that needs no other file and no network. The runs that did not pass come first.
func WriteHTML(out io.Writer, results []Result) error {
	layout, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	style, styleHash := bundle("page/*.css")
	script, scriptHash := bundle("page/*.js")
	content := page{Tally: Count(results), Style: template.CSS(style), StyleHash: styleHash, Script: template.JS(script), ScriptHash: scriptHash}
	for i, name := range runNames(results) {
		content.Runs = append(content.Runs, pageRunOf(name, results[i]))
	}
	rank := map[check.Verdict]int{check.Fail: 0, check.Inconclusive: 1, check.Pass: 2, check.Skipped: 3}
	slices.SortStableFunc(content.Runs, func(a, b pageRun) int { return cmp.Compare(rank[a.Verdict], rank[b.Verdict]) })
	return layout.Execute(out, content)
}

func bundle(pattern string) (text, hash string) {
	names, _ := fs.Glob(pageFiles, pattern) // the files are embedded, so nothing here can fail
	for _, name := range names {
		content, _ := pageFiles.ReadFile(name)
		text += string(content)
	}
	sum := sha256.Sum256([]byte(text))
	return text, base64.StdEncoding.EncodeToString(sum[:])
}

func pageRunOf(title string, result Result) pageRun {
	result.LastEvents = nil // the timeline has them
	run := pageRun{
		Title: title, File: result.File, Seed: result.Seed, Verdict: result.Verdict, Seconds: result.Seconds,
		Explanation: strings.ReplaceAll(result.Explain(findingsPerRule), result.File+": ", ""), Rerun: result.Rerun,
	}
	run.Explanation += result.SkipReason
	// The time that the lab took to start would only be a blank.
	origin := result.Began
	if len(result.Timeline) > 0 {
		origin = result.Timeline[0].Time.Truncate(time.Millisecond)
	}
	run.Origin = origin.Local().Format("15:04:05.000")
	for _, step := range result.Steps {
		run.Steps = append(run.Steps, pageStep{step, step.Began.Sub(origin).Seconds()})
	}
	if s := result.Scenario; s != nil {
		run.Description = s.Description
		for _, instance := range s.Instances {
			run.Instances = append(run.Instances, pageInstance{instance.Name, instance.Networks})
		}
		for _, entry := range s.Fleet {
			for _, name := range entry.BMCNames() {
				run.BMCs = append(run.BMCs, pageBMC{name, entry.Name, entry.Network})
			}
		}
	}
	run.Events, run.Texts = pack(result.Timeline, origin)
	return run
}

func pack(events []Event, origin time.Time) (rows [][8]int64, texts []string) {
	indexes := map[string]int64{}
	for _, event := range events {
		row := [8]int64{event.Time.Sub(origin).Microseconds()}
		if event.Blocked {
			row[1] |= flagBlocked
		}
		if event.Breach {
			row[1] |= flagBreach
		}
		for i, text := range []string{string(event.Kind), event.Sender, event.Target, event.Op, event.Detail, event.Outcome} {
			if _, known := indexes[text]; !known {
				indexes[text], texts = int64(len(texts)), append(texts, text)
			}
			row[2+i] = indexes[text]
		}
		rows = append(rows, row)
	}
	return rows, texts
}
