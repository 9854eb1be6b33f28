package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/move"
	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// movableKinds has the kinds that can name a group, by what kubectl calls them.
var movableKinds = map[string]string{
	"server": "Server", "srv": "Server", "unmanagedserver": "UnmanagedServer", "bmc": "BMC", "endpoint": "Endpoint", "mep": "Endpoint",
}

// movableKind also takes a plural, and a group after a dot. It returns "" for any other kind.
func movableKind(typed string) string {
	kind, _, _ := strings.Cut(strings.ToLower(typed), ".")
	return movableKinds[strings.TrimSuffix(kind, "s")]
}

// roots are the objects that a move starts from: some names, or a selector with an optional kind.
type roots struct {
	named    []objectgraph.ID
	kind     string
	selector labels.Selector
}

// parseRoots takes kubectl's forms: KIND/NAME..., KIND NAME... and [KIND] -l SELECTOR.
func parseRoots(args []string, selector string) (r roots, err error) {
	if len(args) > 0 && !strings.Contains(args[0], "/") && movableKind(args[0]) != "" {
		r.kind, args = movableKind(args[0]), args[1:]
	}
	for _, arg := range args {
		id := objectgraph.ID{Kind: r.kind, Name: arg}
		if kind, name, hasKind := strings.Cut(arg, "/"); hasKind {
			id = objectgraph.ID{Kind: movableKind(kind), Name: name}
		}
		if id.Kind == "" || id.Name == "" {
			return r, fmt.Errorf("%q must be server/NAME, unmanagedserver/NAME, bmc/NAME or endpoint/NAME", arg)
		}
		r.named = append(r.named, id)
	}
	if (selector == "") == (len(r.named) == 0) {
		return r, errors.New("say what to move: either objects, such as server/NAME, or a selector, with -l")
	}
	if selector == "" {
		return r, nil
	}
	if r.selector, err = labels.Parse(selector); err == nil && r.selector.Empty() {
		err = errors.New("it has no term, and would move everything")
	}
	if err != nil {
		return r, fmt.Errorf("--selector=%q: %w", selector, err)
	}
	return r, nil
}

// in returns the roots in a cluster. A selector also takes up any unfinished move
// to the same place, whose objects may have lost the very label that it asks for.
func (r roots) in(graph *objectgraph.Graph, to move.Destination) ([]objectgraph.ID, error) {
	found := slices.Clone(r.named)
	for _, object := range graph.Objects {
		if r.selector == nil || !move.IsRoot(object) {
			continue
		}
		matches := (r.kind == "" || r.kind == object.ID.Kind) && r.selector.Matches(labels.Set(object.GetLabels()))
		if matches || object.GetAnnotations()[v1alpha1.MovingAnnotation] == to.String() {
			found = append(found, object.ID)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("nothing that can be moved matches %s", r.selector)
	}
	return found, nil
}
