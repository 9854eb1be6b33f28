package check

import (
	"fmt"
	"strings"
)

// criterion is one key of a request or an api subject.
type criterion[T any] struct {
	key string
	met func(T) bool
}

func meetsAll[T any](criteria []criterion[T], item T) bool {
	for _, c := range criteria {
		if !c.met(item) {
			return false
		}
	}
	return true
}

// nearestMiss describes the latest of the items that fail the fewest criteria.
func nearestMiss[T any](criteria []criterion[T], items []T, describe func(T) string) string {
	var nearest T
	var unmet []string
	for _, item := range items {
		var keys []string
		for _, c := range criteria {
			if !c.met(item) {
				keys = append(keys, c.key)
			}
		}
		if len(keys) > 0 && (unmet == nil || len(keys) <= len(unmet)) {
			nearest, unmet = item, keys
		}
	}
	if unmet == nil {
		return ""
	}
	return fmt.Sprintf("; the nearest miss fails on %s: %s", strings.Join(unmet, " and "), describe(nearest))
}
