package profile

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// linkPrefix marks a string that stands for a reference to a path.
const linkPrefix = "-> "

const (
	// selfPlaceholder stands for the path of the resource that it is in.
	selfPlaceholder = "<self>"
	// copyKey names the path of a resource that this one is a copy of, but for what it says itself.
	copyKey = "<copy>"
)

var placeholder = regexp.MustCompile(`<\w+>`)

// variables maps placeholders to their values. A path or list item is repeated
// once for each value of each placeholder in it.
type variables map[string][]string

func (p *Profile) variables(systems int) variables {
	ids := count(systems)
	for i, number := range ids {
		ids[i] = strings.ReplaceAll(p.IDs.System, "<n>", number)
		if i > 0 && ids[i] == p.IDs.System {
			ids[i] += number
		}
	}
	return variables{
		"<system>": ids, "<manager>": {p.IDs.Manager}, "<chassis>": {p.IDs.Chassis},
		"<cpu>": count(p.Inventory.Processors), "<dimm>": count(p.Inventory.DIMMs),
		"<nic>": count(p.Inventory.NICs), "<drive>": count(p.Inventory.Drives),
		"<systemMedia>": p.Media.System, "<managerMedia>": p.Media.Manager,
		"<manufacturer>": {p.Manufacturer}, "<model>": {p.Model},
		"<biosVersion>": {p.BIOS.Version}, "<biosRegistry>": {p.BIOS.Registry}, "<firmwareVersion>": {p.FirmwareVersion},
	}
}

func count(n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return numbers
}

// combinations returns one set of variables for each way to give the
// placeholders in text a single value.
func (v variables) combinations(text string) []variables {
	for _, name := range placeholder.FindAllString(text, -1) {
		values, known := v[name]
		if !known || len(values) == 1 {
			continue
		}
		var all []variables
		for _, value := range values {
			narrowed := maps.Clone(v)
			narrowed[name] = []string{value}
			all = append(all, narrowed.combinations(text)...)
		}
		return all
	}
	return []variables{v}
}

// text gives each placeholder in template its first value.
func (v variables) text(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		if values := v[name]; len(values) > 0 {
			return values[0]
		}
		return name
	})
}

func (v variables) uri(path string) string {
	if path == "/" {
		return document.Root + "/"
	}
	return document.Root + placeholder.ReplaceAllStringFunc(path, func(name string) string {
		if strings.HasSuffix(name, "Version>") {
			return unsafeInID.ReplaceAllString(v.text(name), "_")
		}
		return v.text(name)
	})
}

// unsafeInID matches what a version may hold but a URI should not.
var unsafeInID = regexp.MustCompile(`[^\w.-]`)

func (v variables) object(template document.Object) document.Object {
	return document.Rewrite(template, func(_ string, value any) (any, bool) { return v.value(value), true })
}

func (v variables) value(template any) any {
	switch template := template.(type) {
	case string:
		if path, isLink := strings.CutPrefix(template, linkPrefix); isLink {
			return document.Link(v.uri(path))
		}
		return v.text(template)
	case document.Object:
		return v.object(template)
	case []any:
		items := []any{}
		for _, item := range template {
			text, _ := item.(string)
			for _, narrowed := range v.combinations(text) {
				items = append(items, narrowed.value(item))
			}
		}
		return items
	}
	return template
}

// apply merges templates into tree. A nil one removes a resource and all below it.
func (v variables) apply(tree document.Tree, templates map[string]document.Object) {
	for _, path := range slices.Sorted(maps.Keys(templates)) {
		for _, narrowed := range v.combinations(path) {
			uri := narrowed.uri(path)
			if templates[path] == nil {
				maps.DeleteFunc(tree, func(key string, _ document.Object) bool {
					return strings.HasPrefix(key+"/", document.Key(uri)+"/")
				})
				continue
			}
			base := tree.At(uri)
			if base == nil {
				base = document.Link(uri)
			}
			narrowed = maps.Clone(narrowed)
			narrowed[selfPlaceholder] = []string{narrowed.text(path)}
			tree[document.Key(uri)] = document.Merge(base, narrowed.object(templates[path]))
		}
	}
}

// fillCopies resolves copyKey, after all templates have been applied. A copy of nothing is left out.
func fillCopies(tree document.Tree) {
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		path, isCopy := tree[key][copyKey].(string)
		if !isCopy {
			continue
		}
		if original := tree.At(document.Root + path); original != nil {
			tree[key] = document.Merge(document.Merge(nil, original), tree[key])
			delete(tree[key], copyKey)
		} else {
			delete(tree, key)
		}
	}
}
