package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

//go:embed page
var pageFiles embed.FS

// page is what the template of report.html is given.
type page struct {
	Tally Tally
	Runs  []encodedRun
	// The hashes let the page's own style and script run, and no other.
	Style                 template.CSS
	Script                template.JS
	StyleHash, ScriptHash string
}

// encodedRun is a result's entry in the list of runs, with its [pageRun] as JSON.
type encodedRun struct {
	Title   string
	Verdict check.Verdict
	JSON    template.JS
}

// encodeRun gives JSON that is safe in a script element, since Marshal escapes <, > and &.
func encodeRun(title string, result Result) (encodedRun, error) {
	text, err := json.Marshal(pageRunOf(title, result))
	return encodedRun{title, result.Verdict, template.JS(text)}, err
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
func WriteHTML(out io.Writer, results []Result) (err error) {
	runs := make([]encodedRun, len(results))
	for i, name := range runNames(results) {
		if runs[i], err = encodeRun(name, results[i]); err != nil {
			return err
		}
	}
	return writePage(out, Count(results), runs)
}

func writePage(out io.Writer, tally Tally, runs []encodedRun) error {
	layout, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	style, styleHash := bundle("page/*.css")
	script, scriptHash := bundle("page/*.js")
	content := page{Tally: tally, Runs: runs, Style: template.CSS(style), StyleHash: styleHash, Script: template.JS(script), ScriptHash: scriptHash}
	rank := map[check.Verdict]int{check.Fail: 0, check.Inconclusive: 1, check.Pass: 2, check.Skipped: 3}
	slices.SortStableFunc(content.Runs, func(a, b encodedRun) int { return cmp.Compare(rank[a.Verdict], rank[b.Verdict]) })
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
		Title: title, File: plaintext.Line(result.File), Seed: result.Seed, Verdict: result.Verdict, Seconds: result.Seconds,
		Rerun: plaintext.Line(result.Rerun),
	}
	run.Explanation = strings.ReplaceAll(result.Explain(findingsPerRule), run.File+": ", "") + plaintext.Line(result.SkipReason)
	if result.Verdict == check.Pass {
		for _, note := range result.Notes {
			run.Explanation += "note: " + plaintext.Line(note.Message) + "\n"
		}
	}
	// The time that the lab took to start would only be a blank.
	origin := result.Began
	if len(result.Timeline) > 0 {
		origin = result.Timeline[0].Time.Truncate(time.Millisecond)
	}
	run.Origin = origin.Local().Format("15:04:05.000")
	for _, step := range result.Steps {
		step.File, step.Title, step.Message = plaintext.Line(step.File), plaintext.Line(step.Title), plaintext.Line(step.Message)
		step.Origin = plaintext.Line(step.Origin)
		run.Steps = append(run.Steps, pageStep{step, step.Began.Sub(origin).Seconds()})
	}
	if s := result.Scenario; s != nil {
		run.Description = plaintext.Block(s.Description)
		for _, instance := range s.Instances {
			networks := slices.Clone(instance.Networks)
			for i := range networks {
				networks[i] = plaintext.Line(networks[i])
			}
			run.Instances = append(run.Instances, pageInstance{instance.Name, networks})
		}
		for _, entry := range s.Fleet {
			for _, name := range entry.BMCNames() {
				run.BMCs = append(run.BMCs, pageBMC{name, entry.Name, plaintext.Line(entry.Network)})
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
				indexes[text], texts = int64(len(texts)), append(texts, plaintext.Line(text))
			}
			row[2+i] = indexes[text]
		}
		rows = append(rows, row)
	}
	return rows, texts
}
