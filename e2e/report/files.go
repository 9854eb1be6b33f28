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
	document := Document{APIVersion: scenario.APIVersion, Kind: "Result", Progress: progress, Summary: Count(results), Scenarios: results}
	err := f.saveVerdicts(document)
	if isDiskFull(err) {
		// The report is the largest file, and could not be brought up to date anyway.
		f.giveUpPage(err)
		if err = f.saveVerdicts(document); isDiskFull(err) {
			err = f.saveVerdicts(document.abridged())
		}
	}
	if err := cmp.Or(err, f.noPage); err != nil {
		return err
	}
	return f.saveDetails(results)
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// saveVerdicts writes result.json and junit.xml.
func (f *Folder) saveVerdicts(document Document) error {
	var text bytes.Buffer
	jsonErr := plaintext.WriteJSON(&text, document, "  ")
	suite, xmlErr := xml.MarshalIndent(junitOf(document.Scenarios), "", "  ")
	if err := errors.Join(jsonErr, xmlErr); err != nil {
		return err
	}
	if err := f.write(resultFile, text.Bytes()); err != nil {
		return err
	}
	return f.write(junitFile, []byte(xml.Header+string(suite)+"\n"))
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
		if runs[i], err = encodeRun(name, results[i], i); err != nil {
			return err
		}
		if err := f.writeLogs(name, results[i]); err != nil {
			logErr = cmp.Or(logErr, err)
			continue
		}
		f.saved[name] = savedRun{results[i].Began, runs[i]}
	}
	var text bytes.Buffer
	if err := writePage(&text, page{Tally: Count(results), Runs: runs}); err != nil {
		return err
	}
	err := f.write(pageFile, text.Bytes())
	if err != nil {
		f.giveUpPage(err)
	}
	return cmp.Or(logErr, err)
}

// giveUpPage removes report.html, which would otherwise show an earlier state of the run.
func (f *Folder) giveUpPage(cause error) {
	page := filepath.Join(f.dir, pageFile)
	f.noPage = fmt.Errorf("cannot write %s: %w", page, cmp.Or(errors.Unwrap(cause), cause))
	_ = os.Remove(page) // it may be gone already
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

func fileName(name string) string { return separators.Replace(name) }

// separators are those of the points of a sweep. CI systems refuse a colon in the name of a file.
var separators = strings.NewReplacer("/", "-", ":", "-")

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
