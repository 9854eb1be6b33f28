package service

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// Limits on $expand. The machine is locked while it is worked out.
const (
	maxExpandLevels = 3
	maxExpandLinks  = 2000
	maxExpandBytes  = 8 << 20
)

// expansion is the value of $expand.
type expansion struct {
	// inLinks and outsideLinks say which references are followed: those under a Links property, and the others.
	inLinks, outsideLinks bool
	// levels is 0 if there is no $expand.
	levels int
}

var expandSyntax = regexp.MustCompile(`^([*.~])(?:\(\$levels=(\d+)\))?$`)

// parseExpansion accepts what the service root has declared.
func parseExpansion(value string, declared document.Object) (expansion, *message) {
	match := expandSyntax.FindStringSubmatch(value)
	if match == nil {
		return expansion{}, badQueryValue("$expand", value)
	}
	kind := match[1]
	if declared[map[string]string{"*": "ExpandAll", ".": "NoLinks", "~": "Links"}[kind]] != true {
		return expansion{}, queryUnsupported("$expand=" + kind)
	}
	most := int64(1)
	if declared["Levels"] == true {
		stated, _ := document.Integer(declared["MaxLevels"])
		most = min(cmp.Or(stated, maxExpandLevels), maxExpandLevels)
	}
	levels, err := strconv.Atoi(cmp.Or(match[2], "1"))
	if err != nil || levels < 1 || int64(levels) > most {
		return expansion{}, queryOutOfRange(match[2], "$levels", "1-"+strconv.FormatInt(most, 10))
	}
	return expansion{inLinks: kind != ".", outsideLinks: kind != "~", levels: levels}, nil
}

// expander puts resources in place of the references to them.
type expander struct {
	*call
	expansion
	// links and bytes count what has been read.
	links, bytes int
}

func (x *expander) overflows() bool { return x.links > maxExpandLinks || x.bytes > maxExpandBytes }

func (x *expander) object(object document.Object, levels int, inLinks bool) {
	for name, value := range object {
		x.value(value, levels, inLinks || name == "Links")
	}
}

func (x *expander) value(value any, levels int, inLinks bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			x.value(item, levels, inLinks)
		}
	case document.Object:
		uri := document.URI(value)
		if uri == "" || len(value) > 1 {
			x.object(value, levels, inLinks)
		} else if wanted := inLinks && x.inLinks || !inLinks && x.outsideLinks; wanted && !x.overflows() {
			maps.Copy(value, x.read(uri))
			if levels > 1 {
				x.object(value, levels-1, false)
			}
		}
	}
}

// read returns what a GET by the same caller would. It returns nil, so that the reference stays,
// for a part of a resource, for a dead link, for what the caller may not read, and for what [Request.Unexpanded] selects.
func (x *expander) read(uri string) document.Object {
	if x.account == nil || strings.Contains(uri, "#") || x.Unexpanded != nil && x.Unexpanded(uri) {
		return nil
	}
	inner := x.at(x.model().route(http.MethodGet, uri))
	inner.Method, inner.Path, inner.query, inner.Header = http.MethodGet, uri, "", nil
	reply := inner.serve()
	x.links, x.bytes = x.links+1, x.bytes+len(reply.Body)
	if reply.Status != http.StatusOK || x.overflows() {
		return nil
	}
	body, _ := document.Decode(reply.Body) // Not every resource is JSON.
	return body
}
