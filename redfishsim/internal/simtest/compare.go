package simtest

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// Comparison is the result of reading a served capture beside its files.
type Comparison struct {
	// Files were compared; Errors of them hold an error, and Identical were served with no difference.
	Files, Errors, Identical int
	// Problems are the differences that are not listed, and the listed ones that are not there.
	Problems []string
}

// comparer shares no code with the simulator's reading of captures, so that one mistake cannot hide in both.
type comparer struct {
	Comparison
	client Client
	// listed says, for each change by its URI's key and its property, whether it has been seen.
	listed map[[2]string]bool
	// links waits to be crawled.
	links []string
}

var statusLine = regexp.MustCompile(`^HTTP (\d+)|^\{\s*"status": (\d+)`)

// Compare requests each file of the capture in folder, and crawls its links. Only changes may differ.
func (c Client) Compare(folder string, changes []redfishsim.Change) Comparison {
	r := &comparer{client: c, listed: map[[2]string]bool{}}
	for _, change := range changes {
		r.listed[[2]string{document.Key(change.URI), change.Property}] = change.Reason == "clock" // It may agree by chance.
	}
	files, captured := os.DirFS(folder), map[string]bool{}
	prefix := ""
	if _, err := fs.Stat(files, "index.json"); err == nil {
		prefix = document.Root
	}
	for _, file := range r.replyFiles(files) {
		uri := prefix + "/" + file
		if name := path.Base(file); strings.HasPrefix(name, "index.") || name == "error.txt" || name == "custom.json" {
			uri = path.Dir(uri)
		}
		captured[document.Key(uri)] = true
		content, err := fs.ReadFile(files, file)
		if err != nil {
			r.problemf("%v", err)
		} else if !r.allows(file, "") {
			r.compareFile(file, uri, content)
		}
	}
	for ; len(r.links) > 0; r.links = r.links[1:] {
		uri := r.links[0]
		key := document.Key(uri)
		if captured[key] || prefix != "" && captured[prefix+key] {
			continue
		}
		captured[key] = true
		if listed := r.allows(uri, ""); r.get(uri).Status == http.StatusOK && !listed {
			r.problemf("%s is served, but has no file", uri)
		}
	}
	for change, seen := range r.listed {
		if !seen && (change[1] != "" || captured[change[0]]) {
			r.problemf("%s %s is listed, but does not differ", change[0], change[1])
		}
	}
	slices.Sort(r.Problems)
	return r.Comparison
}

func (r *comparer) replyFiles(files fs.FS) (names []string) {
	notes := regexp.MustCompile(`^(README|Dockerfile|headers\.json|time\.json|\.)`)
	if err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !notes.MatchString(entry.Name()) {
			names = append(names, name)
		}
		return err
	}); err != nil {
		r.problemf("%v", err)
	}
	return names
}

func (r *comparer) problemf(format string, args ...any) {
	r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
}

func (r *comparer) allows(uri, property string) bool {
	key := [2]string{document.Key(uri), property}
	_, listed := r.listed[key]
	if listed {
		r.listed[key] = true
	}
	return listed
}

// get reads a path, and notes the paths that the reply links to.
func (r *comparer) get(uri string) Reply {
	place, query, _ := strings.Cut(uri, "?")
	if unescaped, err := url.PathUnescape(place); err == nil {
		place = unescaped
	}
	reply := r.client.Get((&url.URL{Path: place, RawQuery: url.PathEscape(query)}).RequestURI())
	document.Rewrite(reply.Body, func(name string, value any) (any, bool) {
		link, _ := value.(string)
		if (name == "@odata.id" || name == "Uri" || name == "Members@odata.nextLink") && strings.HasPrefix(link, "/") {
			link, _, _ = strings.Cut(link, "#")
			r.links = append(r.links, link)
		}
		return nil, false
	})
	return reply
}

func (r *comparer) compareFile(file, uri string, content []byte) {
	r.Files++
	reply := r.get(uri)
	if r.allows(uri, "") {
		return
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	object, _ := document.Decode(content) // Not every file is JSON.
	isPage := path.Ext(file) == ".json" && bytes.HasPrefix(content, []byte("<"))

	if match := statusLine.FindSubmatch(content); match != nil {
		r.Errors++
		if strconv.Itoa(reply.Status) != string(match[1])+string(match[2]) {
			r.problemf("%s gets %d, not the status in %s", uri, reply.Status, file)
		}
		r.Identical++
		return
	}
	isError := object["error"] != nil || isPage
	if isError {
		r.Errors++
	}
	if isError != (reply.Status >= http.StatusBadRequest) || reply.Status == 0 {
		r.problemf("%s gets %d", uri, reply.Status)
		return
	}
	differences := Differences(object, reply.Body)
	if object == nil && strings.Join(strings.Fields(reply.Raw), "") != strings.Join(strings.Fields(string(content)), "") {
		differences = []string{"(its text)"}
	}
	if len(differences) == 0 {
		r.Identical++
	}
	for _, property := range differences {
		if !r.allows(uri, property) {
			r.problemf("%s %s differs", uri, property)
		}
	}
}

// Differences returns the paths of the properties that differ. A list stands for its items.
func Differences(a, b document.Object) []string {
	found := map[string]bool{}
	var compare func(at string, a, b any)
	compare = func(at string, a, b any) {
		objectA, okA := a.(document.Object)
		objectB, okB := b.(document.Object)
		listA, _ := a.([]any)
		listB, _ := b.([]any)
		switch {
		case okA && okB:
			for _, name := range slices.Concat(slices.Collect(maps.Keys(objectA)), slices.Collect(maps.Keys(objectB))) {
				valueA, inA := objectA[name]
				valueB, inB := objectB[name]
				if inA != inB {
					found[at+"/"+name] = true
				} else if !reflect.DeepEqual(valueA, valueB) {
					compare(at+"/"+name, valueA, valueB)
				}
			}
		case len(listA) > 0 && len(listA) == len(listB):
			for i := range listA {
				compare(at, listA[i], listB[i])
			}
		case !reflect.DeepEqual(a, b):
			found[at] = true
		}
	}
	compare("", a, b)
	var paths []string
	for _, at := range slices.Sorted(maps.Keys(found)) {
		paths = append(paths, at[1:])
	}
	return paths
}
