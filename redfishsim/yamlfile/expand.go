package yamlfile

import "go.yaml.in/yaml/v3"

// expander copies a node tree without aliases, merge keys or repeated keys.
type expander struct {
	file      *File
	nodes     int
	overLimit bool
}

func (e *expander) expand(n *yaml.Node, depth int) *yaml.Node {
	if !e.withinLimits(n, depth) {
		return n
	}
	if n.Kind == yaml.AliasNode {
		return e.expand(n.Alias, depth+1)
	}
	expanded := *n
	expanded.Content = nil
	for _, child := range n.Content {
		expanded.Content = append(expanded.Content, e.expand(child, depth+1))
	}
	if expanded.Kind == yaml.MappingNode && !e.overLimit {
		expanded.Content = e.mergeKeys(expanded.Content)
	}
	return &expanded
}

func (e *expander) withinLimits(n *yaml.Node, depth int) bool {
	e.nodes++
	switch {
	case e.overLimit:
	case depth > MaxDepth:
		e.file.Problemf(n.Line, "nested deeper than the limit of %d levels, or an alias refers to itself", MaxDepth)
	case e.nodes > MaxNodes:
		e.file.Problemf(n.Line, "more than the limit of %d values once aliases are expanded", MaxNodes)
	default:
		return true
	}
	e.overLimit = true
	return false
}

// mergeKeys resolves "<<": a map's own keys win, then the earlier source.
func (e *expander) mergeKeys(pairs []*yaml.Node) []*yaml.Node {
	var result, sources []*yaml.Node
	firstLine := map[string]int{}
	for i := 0; i < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		line, repeated := firstLine[key.Value]
		switch {
		case key.ShortTag() == "!!merge":
			sources = append(sources, Items(value)...)
		case key.Kind != yaml.ScalarNode:
			e.file.Problemf(key.Line, "a key must be plain text")
		case repeated:
			e.file.Problemf(key.Line, "duplicate key %q (first on line %d)", key.Value, line)
		default:
			firstLine[key.Value] = key.Line
			result = append(result, key, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			e.file.Problemf(source.Line, `"<<" takes a map or a list of maps`)
			continue
		}
		for key, value := range Pairs(source) {
			if _, taken := firstLine[key.Value]; !taken {
				firstLine[key.Value] = key.Line
				result = append(result, key, value)
			}
		}
	}
	return result
}
