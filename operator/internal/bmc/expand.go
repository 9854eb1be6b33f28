package bmc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/stmcginnis/gofish"
)

// levelsOfJSON is how deep a reply is searched: a collection, its list, a member, that one's list, and its members.
// Each resource that is found is copied, so a reply must not be able to nest them without end.
const levelsOfJSON = 5

// expandOffer is what a service root says of $expand.
type expandOffer struct {
	// NoLinks means that "." works, which expands what lies below a resource and leaves its Links alone.
	NoLinks   bool
	Levels    bool
	MaxLevels int
}

// query returns the query that expands as many of some levels as are offered.
func (o expandOffer) query(levels int) string {
	if !o.Levels {
		return "?$expand=."
	}
	return fmt.Sprintf("?$expand=.($levels=%d)", min(levels, max(o.MaxLevels, 1)))
}

// expander reads resources within one operation, and saves the requests for those that an earlier reply held whole.
// It serves the inventory only. An expanded resource has no ETag header, which a write would need.
type expander struct {
	conn   *Conn
	client *gofish.APIClient
	// held has the bodies of the expanded resources, by URI.
	held map[string][]byte
}

func (c *Conn) newExpander(client *gofish.APIClient) *expander {
	return &expander{conn: c, client: client, held: map[string][]byte{}}
}

// readExpanded reads a resource into a T, and asks for so many levels below it as well.
func readExpanded[T any](e *expander, uri string, levels int, into *T) error {
	body, isHeld := e.held[uri]
	if !isHeld {
		var err error
		if body, err = e.fetch(uri, levels); err != nil {
			return err
		}
	}
	return decode(body, into)
}

// canExpand reports whether a URI may get the query. A next link has its own.
func (e *expander) canExpand(uri string) bool {
	return e.conn.root.ProtocolFeaturesSupported.ExpandQuery.NoLinks && !e.conn.expandFailed && !strings.ContainsAny(uri, "?#")
}

// fetch stops using $expand on a BMC once it has failed there, since firmware often offers more than it can do.
// A failure that may pass is the caller's to repeat.
func (e *expander) fetch(uri string, levels int) ([]byte, error) {
	if levels > 0 && e.canExpand(uri) {
		answer, err := get(e.client, uri+e.conn.root.ProtocolFeaturesSupported.ExpandQuery.query(levels))
		var tree any
		if err == nil {
			err = unmarshal(answer.body, &tree)
		}
		if err == nil {
			e.keep(tree, levelsOfJSON)
			return answer.body, nil
		}
		failure, failed := errors.AsType[*Error](e.conn.classify(err))
		if !failed || isUnauthorized(failure) {
			return nil, err
		}
		e.conn.expandFailed = true
		if !failure.Refused() && !failure.lasting {
			return nil, err
		}
	}
	answer, err := get(e.client, uri)
	return answer.body, err
}

// keep notes the whole resources in a reply. A link may have a few properties too, such as a name, but no type.
func (e *expander) keep(value any, depth int) {
	if depth == 0 {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			e.keep(item, depth-1)
		}
	case map[string]any:
		uri, _ := value["@odata.id"].(string)
		if value["@odata.type"] != nil && (value["Id"] != nil || value["Members"] != nil) && uri != "" {
			e.held[uri], _ = json.Marshal(value) // it came from JSON
		}
		for _, property := range value {
			e.keep(property, depth-1)
		}
	}
}
