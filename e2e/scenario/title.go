package scenario

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// title puts a step on one line, much as it was written.
func title(step *Step, verb string, body *yaml.Node) string {
	const longest = 140
	text := verb + " " + strings.TrimSuffix(strings.TrimPrefix(oneLine(body), "{"), "}")
	edit := step.Edit
	if step.Refused != nil {
		edit, verb = step.Refused.Edit, "refused apply"
	}
	if len(edit.Apply) > 0 {
		var names []string
		for _, object := range edit.Apply {
			names = append(names, ObjectRef{Kind{Name: object.GetKind()}, object.GetNamespace(), object.GetName()}.String())
		}
		text = verb + " " + strings.Join(names, ", ")
	}
	if step.Name != "" {
		text = step.Name + ": " + text
	}
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "..."
	}
	return text
}

// HoldsSecrets reports whether what lies under a key may be a credential, and so must not be shown.
func HoldsSecrets(key string) bool {
	return slices.Contains([]string{"data", "stringData"}, key) || strings.Contains(strings.ToLower(key), "password")
}

// shown puts the value of a key on one line, unless it may be secret or is code.
func shown(key string, value *yaml.Node) string {
	if HoldsSecrets(key) || key == "expr" {
		return "..."
	}
	return oneLine(value)
}

func oneLine(n *yaml.Node) string {
	var parts []string
	switch n.Kind {
	case yaml.MappingNode:
		for key, value := range yamlfile.Pairs(n) {
			parts = append(parts, key.Value+": "+shown(key.Value, value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		for _, item := range n.Content {
			parts = append(parts, oneLine(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return strings.Join(strings.Fields(n.Value), " ")
	}
}
