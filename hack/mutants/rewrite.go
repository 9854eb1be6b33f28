package main

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// rewrite collects text to insert into a source. Insertions at one place keep their order.
type rewrite struct {
	source     *source
	insertions []insertion
}

type insertion struct {
	at   token.Pos
	text string
}

func (r *rewrite) insert(at token.Pos, text string) {
	r.insertions = append(r.insertions, insertion{at, text})
}

// apply returns a part of the source that has all the insertions in it.
func (r *rewrite) apply(from, to token.Pos) string {
	slices.SortStableFunc(r.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var text strings.Builder
	for _, next := range r.insertions {
		text.WriteString(r.source.between(from, next.at) + next.text)
		from = next.at
	}
	return text.String() + r.source.between(from, to)
}
