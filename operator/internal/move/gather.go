package move

import (
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/operator/internal/objectgraph"
)

// gather follows every reference out of the group. It follows one into the group, or a shared
// address, only from where the group is, goes or was going: a stranger's reference gives it no part in it.
func gather(
	graph *objectgraph.Graph, byAddress map[string][]*objectgraph.Object, start *objectgraph.Object, to Destination,
) (members map[*objectgraph.Object]bool, sources map[string]bool) {
	members, sources = map[*objectgraph.Object]bool{}, map[string]bool{}
	places := map[string]bool{to.String(): true}
	var candidates []*objectgraph.Object
	var join func(*objectgraph.Object)
	join = func(object *objectgraph.Object) {
		if members[object] {
			return
		}
		members[object] = true
		if !to.holds(object) {
			sources[to.placeOf(object)] = true
		}
		places[to.placeOf(object)], places[markOf(object)] = true, true
		candidates = append(candidates, byAddress[graph.AddressOf(object)]...)
		for _, link := range object.In {
			if !objectgraph.HoldsValues(object.ID.Kind) && !onlyReads(link) {
				candidates = append(candidates, link.From)
			}
		}
		for _, link := range object.Out {
			if !onlyReads(link) {
				join(link.To)
			}
		}
	}
	for next := 0; next >= 0; {
		join(start)
		next = slices.IndexFunc(candidates, func(o *objectgraph.Object) bool { return !members[o] && places[to.placeOf(o)] })
		if next >= 0 {
			start = candidates[next]
		}
	}
	return members, sources
}

// onlyReads reports whether a link takes a value from a BMC, which does not tie the two together.
func onlyReads(link objectgraph.Link) bool { return strings.HasSuffix(link.Field, ".objectFieldRef") }
