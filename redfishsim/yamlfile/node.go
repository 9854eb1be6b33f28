package yamlfile

import (
	"fmt"
	"iter"
	"math"

	"go.yaml.in/yaml/v3"
)

// Pairs yields the keys and values of a map, and nothing for any other node.
func Pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if n == nil || n.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// Lookup returns a map's value for a key, or nil.
func Lookup(n *yaml.Node, name string) *yaml.Node {
	for key, value := range Pairs(n) {
		if key.Value == name {
			return value
		}
	}
	return nil
}

// Items returns the items of a list; any other node stands for a list of one.
func Items(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// Plain converts a node to JSON's values: map[string]any, []any, string, bool, int64, float64 or nil.
func Plain(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		values := map[string]any{}
		for key, value := range Pairs(n) {
			values[key.Value] = Plain(value)
		}
		return values
	case yaml.SequenceNode:
		values := make([]any, len(n.Content))
		for i, item := range n.Content {
			values[i] = Plain(item)
		}
		return values
	default:
		return plainScalar(n)
	}
}

func plainScalar(n *yaml.Node) any {
	var value any
	if n.Decode(&value) != nil {
		return n.Value
	}
	switch v := value.(type) {
	case nil, bool:
		return v
	case int:
		return int64(v)
	case float64:
		if !math.IsInf(v, 0) && !math.IsNaN(v) {
			return v
		}
	}
	return n.Value
}

// Describe names a node for a message: "a map", "a list", or its text in quotes.
func Describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a map"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case IsNull(n):
		return "nothing"
	default:
		return fmt.Sprintf("%.60q", n.Value)
	}
}
