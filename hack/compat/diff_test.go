package compat_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// tree is a JSON or YAML document of any shape. Today's types would hide the fields that they have lost.
type tree = any

func parse(t *testing.T, text []byte) (document tree) {
	t.Helper()
	NewWithT(t).Expect(yaml.Unmarshal(text, &document)).To(Succeed())
	return document
}

// change is a place where two trees differ. A nil value is an absent one.
type change struct {
	path     []string
	old, now tree
}

func (c change) String() string {
	show := func(value tree) string {
		if value == nil {
			return "absent"
		}
		text, _ := json.Marshal(value) // it came from JSON
		return fmt.Sprintf("%.100s", text)
	}
	return fmt.Sprintf("%s was %s, and is %s", strings.Join(c.path, "."), show(c.old), show(c.now))
}

// diff returns the outermost places where two trees differ.
func diff(path []string, old, now tree) (changes []change) {
	before, after := members(old), members(now)
	_, wasList := old.([]tree)
	_, isList := now.([]tree)
	if before == nil || after == nil || wasList != isList {
		if before != nil || after != nil || old != now {
			changes = append(changes, change{path, old, now})
		}
		return changes
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		changes = append(changes, diff(append(slices.Clip(path), key), before[key], after[key])...)
	}
	return changes
}

// members returns those of an object or a list, and nil for any other value.
func members(value tree) map[string]tree {
	list, isList := value.([]tree)
	if !isList {
		object, _ := value.(map[string]tree)
		return object
	}
	items := map[string]tree{}
	for index, item := range list {
		key := itemKey(item, index)
		for items[key] != nil {
			key += "'"
		}
		items[key] = item
	}
	return items
}

// itemKey names an item of a list by its content if it can, so that a new item does not displace the others.
func itemKey(item tree, index int) string {
	object, isObject := item.(map[string]tree)
	if !isObject {
		return fmt.Sprint(item)
	}
	for _, key := range []string{"name", "@odata.id", "AttributeName", "$ref", "rule", "type"} {
		if name, ok := object[key].(string); ok {
			return name
		}
	}
	return strconv.Itoa(index)
}

// lost lists the values of old that are gone or changed.
// At a path that fits varying, only the type must be the same. So a list there may hold other items.
func lost(old, now tree, varying string) (differences []string) {
	pattern := regexp.MustCompile(`\.(` + varying + `)$`)
	varies := func(path []string) bool { return pattern.MatchString("." + strings.Join(path, ".")) }
	for _, c := range diff(nil, old, now) {
		sameType := fmt.Sprintf("%T", c.old) == fmt.Sprintf("%T", c.now)
		isItem := len(c.path) > 1 && varies(c.path[:len(c.path)-1])
		if c.old != nil && !isItem && (!sameType || !varies(c.path)) {
			differences = append(differences, c.String())
		}
	}
	return differences
}

// narrowed lists what a schema (JSON Schema, OpenAPI or a CRD) has lost, and the limits that it has gained on what it had.
func narrowed(old, now tree) (differences []string) {
	for _, c := range diff([]string{"schema"}, old, now) {
		if c.narrows() {
			differences = append(differences, c.String())
		}
	}
	return differences
}

var (
	proseKeywords = []string{"description", "summary", "example", "title", "message", "annotations"}
	// limitKeywords refuse more by being there.
	limitKeywords = regexp.MustCompile(`^(required|enum|pattern|x-kubernetes-validations|(min|max)(imum|Length|Items|Properties))$`)
)

func (c change) narrows() bool {
	parent, keyword := c.path[max(len(c.path)-2, 0)], c.path[len(c.path)-1]
	oldLimit, wasNumber := c.old.(float64)
	newLimit, isNumber := c.now.(float64)
	switch {
	case parent == "properties" || parent == "enum":
		return c.old != nil
	case parent == "required" || parent == "x-kubernetes-validations":
		return c.now != nil
	case slices.Contains(proseKeywords, keyword):
		return false
	case !limitKeywords.MatchString(keyword):
		return c.old != nil
	case wasNumber && isNumber:
		return newLimit < oldLimit == strings.HasPrefix(keyword, "max")
	}
	return c.now != nil
}

func TestDataMayOnlyGain(t *testing.T) {
	old := `{a: 1, at: "10:00", list: [{name: x, b: true}, {name: x, b: false}], tags: [p], log: [l], none: []}`
	for edit, want := range map[[2]string]string{
		{"a: 1", "a: 1, z: 2"}:                "",
		{"10:00", "11:00"}:                    "",
		{"[{name: x", "[{name: w}, {name: x"}: "",
		{"[l]", "[m, o]"}:                     "",
		{"[l]", "l"}:                          `log was ["l"], and is "l"`,
		{"[p]", "[q]"}:                        `tags.p was "p", and is absent`,
		{"a: 1, ", ""}:                        "a was 1, and is absent",
		{"a: 1", "a: 2"}:                      "a was 1, and is 2",
		{`"10:00"`, "10"}:                     `at was "10:00", and is 10`,
		{`at: "10:00", `, ""}:                 `at was "10:00", and is absent`,
		{", b: true", ""}:                     "list.x.b was true, and is absent",
		{", {name: x, b: false}", ""}:         `list.x' was {"b":false,"name":"x"}, and is absent`,
		{"[p]", "{p: p}"}:                     `tags was ["p"], and is {"p":"p"}`,
		{"[]", "null"}:                        "none was [], and is absent",
	} {
		now := strings.Replace(old, edit[0], edit[1], 1)
		NewWithT(t).Expect(strings.Join(lost(parse(t, []byte(old)), parse(t, []byte(now)), "at|log"), "\n")).To(Equal(want), now)
	}
}

func TestASchemaMayOnlyWiden(t *testing.T) {
	old := `{description: d, required: [a], properties: {a: {type: integer, minimum: 1, maximum: 5}, description: {enum: [p, q]}, s: {type: string}}}`
	for edit, narrows := range map[[2]string]bool{
		{"description: d", "description: e"}:                                    false,
		{"required: [a], ", ""}:                                                 false,
		{"minimum: 1, maximum: 5", "minimum: 0, maximum: 6"}:                    false,
		{"[p, q]", "[o, p, q]"}:                                                 false,
		{" s: {", " pattern: {required: [x], maxLength: 1}, s: {"}:              false,
		{"[a]", "[a, s]"}:                                                       true,
		{"minimum: 1", "minimum: 2"}:                                            true,
		{"maximum: 5", "maximum: 4"}:                                            true,
		{"[p, q]", "[p]"}:                                                       true,
		{"description: {enum: [p, q]}, ", ""}:                                   true,
		{"type: string", "type: boolean"}:                                       true,
		{"type: string", "type: string, maxLength: 9"}:                          true,
		{"type: string", "x-kubernetes-validations: [{rule: r}], type: string"}: true,
	} {
		now := strings.Replace(old, edit[0], edit[1], 1)
		if found := narrowed(parse(t, []byte(old)), parse(t, []byte(now))); (len(found) > 0) != narrows {
			t.Errorf("%s: narrows is %t, but the differences are %q", now, narrows, found)
		}
	}
}
