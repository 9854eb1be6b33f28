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

	"github.com/bmclab-dev/bmclab/e2e/check"
)

//go:embed page
var pageFiles embed.FS

// page is what the template of report.html is given.
type page struct {
	Tally Tally
	Runs  []encodedRun
	// Live makes the page fetch its one run again and again.
	Live bool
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

// detailedPasses is how many of the first runs keep their log lines and bodies even if they pass. They would make a suite's report too large.
const detailedPasses = 20

// encodeRun gives JSON that is safe in a script element, since Marshal escapes <, > and &.
func encodeRun(title string, result Result, place int) (encodedRun, error) {
	isAbridged := place >= detailedPasses && result.Verdict == check.Pass
	if isAbridged {
		result.Timeline = withoutDetails(result.Timeline)
	}
	run := pageRunOf(title, result, startOf(result), tallies{})
	run.Abridged = isAbridged
	text, err := json.Marshal(run)
	return encodedRun{title, result.Verdict, template.JS(text)}, err
}

func withoutDetails(events []Event) (kept []Event) {
	for _, event := range events {
		if event.Kind != LogEvent {
			event.Body = ""
			kept = append(kept, event)
		}
	}
	return kept
}

// WriteHTML writes a page that needs no other file and no network. The runs that did not pass come first.
func WriteHTML(out io.Writer, results []Result) (err error) {
	runs := make([]encodedRun, len(results))
	for i, name := range runNames(results) {
		if runs[i], err = encodeRun(name, results[i], i); err != nil {
			return err
		}
	}
	return writePage(out, page{Tally: Count(results), Runs: runs})
}

func writePage(out io.Writer, content page) error {
	layout, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	style, styleHash := bundle("page/*.css")
	script, scriptHash := bundle("page/*.js")
	content.Style, content.StyleHash, content.Script, content.ScriptHash = template.CSS(style), styleHash, template.JS(script), scriptHash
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
