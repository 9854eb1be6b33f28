package service

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// protocolFeatures is the list of query parameters for a service root that has none of its own.
func protocolFeatures() document.Object {
	return document.Object{
		"OnlyMemberQuery": true, "TopSkipQuery": true,
		"SelectQuery": false, "FilterQuery": false, "ExcerptQuery": false,
	}
}

// options are the query parameters that the service supports.
type options struct {
	skip, top int // top is -1 if absent
	only      bool
	expand    expansion
	// selected is the value of $select.
	selected string
}

// pages reports whether the query is one that only a collection can answer.
func (o options) pages() bool { return o.skip > 0 || o.top >= 0 || o.only }

// expands reports whether the request asks for more than its own resource.
func (r *Request) expands() bool {
	if r.query == "" {
		return false
	}
	values, _ := url.ParseQuery(r.query)
	return values.Has("$expand")
}

func (c *call) options() (options, *message) {
	parsed := options{top: -1}
	if c.query == "" {
		return parsed, nil
	}
	features := document.Get[document.Object](c.model().root(), "ProtocolFeaturesSupported")
	values, _ := url.ParseQuery(c.query) // What cannot be parsed is as unknown as any other parameter.
	for name := range values {
		var problem *message
		switch value := values.Get(name); {
		case name == "$skip":
			parsed.skip, problem = parseCount(name, value)
		case name == "$top":
			parsed.top, problem = parseCount(name, value)
		case name == "only" && value != "":
			problem = badQueryValue(name, value)
		case name == "only" && len(values) > 1:
			problem = queryCombination()
		case name == "only":
			parsed.only = true
		case name == "$expand" && has(features, "ExpandQuery"):
			parsed.expand, problem = parseExpansion(value, document.Get[document.Object](features, "ExpandQuery"))
		case name == "$select" && features["SelectQuery"] == true:
			parsed.selected, problem = parseSelection(value)
		case strings.HasPrefix(name, "$"):
			problem = queryUnsupported(name)
		}
		if problem != nil {
			return parsed, problem
		}
	}
	if parsed.reshapes() && c.Method != http.MethodGet && c.Method != http.MethodHead {
		return parsed, queryNeedsGet()
	}
	return parsed, nil
}

func (o options) reshapes() bool { return o.expand.levels > 0 || o.selected != "" }

func parseCount(name, value string) (int, *message) {
	count, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return 0, badQueryValue(name, value)
	}
	return int(count), nil
}

// reshape applies $expand and then $select to a reply.
func (c *call) reshape(reply *Response, query options) *Response {
	if len(reply.Body) > maxExpandBytes { // Decoded, a captured one could be too large for memory.
		return c.refuse(expansionTooLarge())
	}
	body, err := document.Decode(reply.Body)
	if err != nil {
		return reply
	}
	if query.expand.levels > 0 {
		x := &expander{call: c, expansion: query.expand, bytes: len(reply.Body)}
		if x.object(body, query.expand.levels, false); x.overflows() {
			return c.refuse(expansionTooLarge())
		}
	}
	if query.selected != "" {
		body = newSelection(query.selected).of(body)
	}
	reply.Body = encode(body)
	return reply
}

var selectedPath = regexp.MustCompile(`^(\*|[\w@#.:-]+(/[\w@#.:-]+)*)$`)

func parseSelection(value string) (string, *message) {
	for path := range strings.SplitSeq(value, ",") {
		if !selectedPath.MatchString(strings.TrimSpace(path)) {
			return "", badQueryValue("$select", value)
		}
	}
	return value, nil
}

// selection is a tree of the names of properties, in which * stands for all of them.
type selection map[string]selection

func newSelection(paths string) selection {
	root := selection{}
	for path := range strings.SplitSeq(paths, ",") {
		node := root
		for name := range strings.SplitSeq(strings.TrimSpace(path), "/") {
			if node[name] == nil {
				node[name] = selection{}
			}
			node = node[name]
		}
		node["*"] = nil
	}
	return root
}

// of keeps the selected properties with their annotations, and those that say what the object is.
func (s selection) of(object document.Object) document.Object {
	if _, all := s["*"]; all {
		return object
	}
	kept := document.Object{}
	for name, value := range object {
		annotated, _, _ := strings.Cut(name, "@")
		switch inner, selected := s[name]; {
		case selected:
			kept[name] = inner.ofValue(value)
		case s[annotated] != nil, strings.HasPrefix(name, "@odata."):
			kept[name] = value
		}
	}
	return kept
}

func (s selection) ofValue(value any) any {
	switch value := value.(type) {
	case document.Object:
		return s.of(value)
	case []any:
		for i, item := range value {
			value[i] = s.ofValue(item)
		}
	}
	return value
}
