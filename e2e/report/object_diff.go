package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// longestValue is the longest text that a diff shows. A longer one is not cut, since half a password could not be redacted.
	longestValue = 1024
	mostChanges  = 60
)

// bookkeeping are the fields that say nothing new of an object.
var bookkeeping = map[string]bool{
	"apiVersion": true, "kind": true, "metadata.name": true, "metadata.namespace": true, "metadata.uid": true,
	"metadata.resourceVersion": true, "metadata.generation": true, "metadata.creationTimestamp": true,
}

var (
	// secretName errs on the side of hiding, since the settings of a BIOS or a BMC have a vendor's own names.
	secretName = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|token|secret|credential|community|.key$|last-applied-configuration`)
	// secretInText finds such a name in JSON or in a query.
	secretInText = regexp.MustCompile(`(?i)(passw|passphrase|pwd|token|secret|credential|community|key)\w*("\s*:|=)`)
)

// fields are the leaves of an object, by path.
type fields map[string]field

type field struct {
	value  any
	hidden bool
}

func fieldsOf(object *unstructured.Unstructured) fields {
	found, isSecret := fields{}, strings.HasSuffix(object.GetKind(), "Secret")
	for key, value := range object.Object {
		found.add(key, value, isSecret && key != "metadata" && key != "status" && key != "type")
	}
	return found
}

func (f fields) add(path string, value any, hidden bool) {
	if bookkeeping[path] {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		// A pair such as {name: AdminPassword, value: ...} is as secret as its name.
		pairName := textAt(value, "name") + textAt(value, "key")
		for key, inner := range value {
			if key != "lastTransitionTime" && key != "observedGeneration" {
				isSecret := !strings.HasSuffix(key, "Ref") && secretName.MatchString(key) || key == "value" && secretName.MatchString(pairName)
				f.add(path+"."+key, inner, hidden || isSecret)
			}
		}
	case []any:
		for i, item := range value {
			// Conditions go by their type, so that a new one does not seem to change all the others.
			key := strconv.Itoa(i)
			if condition, ok := item.(map[string]any); ok && strings.HasSuffix(path, ".conditions") {
				key, condition = textAt(condition, "type"), maps.Clone(condition)
				delete(condition, "type")
				item = condition
			}
			f.add(path+"["+key+"]", item, hidden)
		}
	default:
		f[path] = field{value, hidden}
	}
}

func textAt(object map[string]any, key string) string {
	text, _ := object[key].(string)
	return text
}

// changesSince returns a line for each field that was added (+), removed (-) or changed (~).
func (f fields) changesSince(before fields) string {
	var lines []string
	for path, now := range f {
		if old, existed := before[path]; !existed {
			lines = append(lines, fmt.Sprintf("+ %s: %s", path, now))
		} else if old.value != now.value {
			lines = append(lines, fmt.Sprintf("~ %s: %s → %s", path, old, now))
		}
	}
	for path, old := range before {
		if _, exists := f[path]; !exists {
			lines = append(lines, fmt.Sprintf("- %s: %s", path, old))
		}
	}
	slices.SortFunc(lines, func(a, b string) int { return strings.Compare(a[1:], b[1:]) })
	if len(lines) > mostChanges {
		lines = append(lines[:mostChanges], fmt.Sprintf("and %d more", len(lines)-mostChanges))
	}
	return strings.Join(lines, "\n")
}

func (f field) String() string {
	text, isText := f.value.(string)
	switch {
	case f.hidden || secretInText.MatchString(text):
		return "[hidden]"
	case len(text) > longestValue:
		return fmt.Sprintf("[%d bytes]", len(text))
	case isText:
		return strconv.Quote(text)
	}
	return fmt.Sprint(f.value)
}
