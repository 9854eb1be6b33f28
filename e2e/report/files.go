package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/plaintext"
)

// The names in a folder of results.
const (
	resultFile = "result.json"
	junitFile  = "junit.xml"
	pageFile   = "report.html"
	logsDir    = "logs"
)

// Document is the content of result.json.
type Document struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Progress
	Summary   Tally    `json:"summary"`
	Scenarios []Result `json:"scenarios"`
}

// Progress says how far a run has got. The zero value is a run that has finished.
type Progress struct {
	// Unfinished says why the run has not ended as planned, such as "it was interrupted".
	Unfinished string `json:"unfinished,omitempty"`
	// NotRun is how many of the planned scenarios have no verdict.
	NotRun int `json:"notRun,omitempty"`
}

// UnfinishedName is the name of one more result, an inconclusive one, that the files of an
// unfinished run end with. So a reader that knows only verdicts cannot take the run for a pass.
const UnfinishedName = "(unfinished run)"

func (p Progress) result() Result {
	message := p.Unfinished
	if p.NotRun > 0 {
		message += fmt.Sprintf("; %d scenario(s) have no verdict", p.NotRun)
	}
	return Result{
		Name: UnfinishedName, File: "bmclab", Verdict: check.Inconclusive, Began: time.Now(), Steps: []Step{},
		Doubts: []check.Finding{{Rule: "unfinished", Message: message}},
	}
}

// WriteFiles writes result.json, junit.xml, report.html and the instances' logs into a folder.
// For a run that is still going, see [Folder].
func WriteFiles(dir string, results []Result) error {
	return (&Folder{dir: dir}).Save(results, Progress{})
}

// savedRun is what is kept of a result, so that later saves need not encode it or write its logs again.
type savedRun struct {
	began time.Time
	page  encodedRun
}

// Save brings the files up to date with all the results so far. Each file is replaced whole or not at all, and
// the verdicts go first.
func (f *Folder) Save(results []Result, progress Progress) error {
	if progress.Unfinished != "" {
		results = append(slices.Clip(results), progress.result())
	}
	var document bytes.Buffer
	jsonErr := plaintext.WriteJSON(&document, Document{scenario.APIVersion, "Result", progress, Count(results), results}, "  ")
	suite, xmlErr := xml.MarshalIndent(junitOf(results), "", "  ")
	if err := errors.Join(jsonErr, xmlErr); err != nil {
		return err
	}
	if err := f.writeVerdicts(resultFile, document.Bytes()); err != nil {
		return err
	}
	if err := f.writeVerdicts(junitFile, []byte(xml.Header+string(suite)+"\n")); err != nil {
		return err
	}
	if f.full != nil {
		return f.full
	}
	return f.saveDetails(results)
}

// saveDetails writes the logs and report.html. A log that cannot be written holds no other file back.
func (f *Folder) saveDetails(results []Result) error {
	if f.saved == nil {
		f.saved = map[string]savedRun{}
	}
	runs := make([]encodedRun, len(results))
	var logErr error
	for i, name := range runNames(results) {
		// The time counts as well as the name, because parallel repeats of a scenario may swap their numbers.
		if saved, known := f.saved[name]; known && saved.began.Equal(results[i].Began) {
			runs[i] = saved.page
			continue
		}
		var err error
		if runs[i], err = encodeRun(name, results[i]); err != nil {
			return err
		}
		if err := f.writeLogs(name, results[i]); err != nil {
			logErr = cmp.Or(logErr, err)
			continue
		}
		f.saved[name] = savedRun{results[i].Began, runs[i]}
	}
	var page bytes.Buffer
	if err := writePage(&page, Count(results), runs); err != nil {
		return err
	}
	return cmp.Or(logErr, f.write(pageFile, page.Bytes()))
}

// writeVerdicts gives up report.html if the disk is full. It is the largest file, and could not be brought up to date anyway.
func (f *Folder) writeVerdicts(name string, content []byte) error {
	err := f.write(name, content)
	page := filepath.Join(f.dir, pageFile)
	if (errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)) && os.Remove(page) == nil {
		f.full = fmt.Errorf("cannot write %s: %w", page, errors.Unwrap(err))
		return f.write(name, content)
	}
	return err
}

func (f *Folder) writeLogs(name string, result Result) error {
	for sender, output := range result.Logs {
		if err := f.write(filepath.Join(logsDir, fileName(name), fileName(sender)+".log"), []byte(output)); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) write(name string, content []byte) error {
	path := filepath.Join(f.dir, name)
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = renameio.WriteFile(path, content, 0o644, renameio.WithTempDir(dir))
	}
	// The draft's name would only puzzle the reader.
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause)
	}
	return err
}

func fileName(name string) string { return strings.ReplaceAll(name, "/", "-") }

// runNames numbers the repeats of a scenario.
func runNames(results []Result) []string {
	var names []string
	runs := map[string]int{}
	for _, result := range results {
		name := result.Title()
		if runs[name]++; runs[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, runs[name])
		}
		names = append(names, name)
	}
	return names
}
