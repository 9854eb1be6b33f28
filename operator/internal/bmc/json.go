package bmc

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

func get(client *gofish.APIClient, uri string) (reply, error) {
	return replyOf(client.Get(pathOf(uri)))
}

func replyOf(response *http.Response, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, response.ContentLength+bytes.MinRead))
	_, err = io.Copy(body, response.Body)
	return reply{response.StatusCode, response.Header, body.Bytes()}, err
}

// getJSON reads a resource into a T. It leaves out properties of the wrong type, which firmware often has.
func getJSON[T any](client *gofish.APIClient, uri string, into *T) (entityTags, error) {
	answer, err := get(client, uri)
	if err != nil {
		return entityTags{}, err
	}
	var tagged struct {
		Tag string `json:"@odata.etag"`
	}
	_ = json.Unmarshal(answer.body, &tagged) // decode reports a body that is not JSON
	return entityTags{header: answer.header.Get("ETag"), body: tagged.Tag}, decode(answer.body, into)
}

func decode[T any](body []byte, into *T) error {
	var properties map[string]any
	err := unmarshal(body, into)
	if err == nil || unmarshal(body, &properties) != nil {
		return err
	}
	// gofish's types give up at the first wrong property, so each is tried alone.
	const depth = 3
	dropMisfits(properties, depth, func(part any) bool { return reencode(part, new(T)) == nil })
	*into = *new(T)
	return reencode(properties, into)
}

func dropMisfits(properties map[string]any, depth int, fits func(any) bool) {
	for name, value := range properties {
		fitsHere := func(part any) bool { return fits(map[string]any{name: part}) }
		if fitsHere(value) {
			continue
		}
		if inner, isObject := value.(map[string]any); isObject && depth > 1 && fitsHere(struct{}{}) {
			dropMisfits(inner, depth-1, fitsHere)
		} else {
			delete(properties, name)
		}
	}
}

func reencode(value, into any) error {
	text, err := json.Marshal(value)
	return errors.Join(err, unmarshal(text, into))
}

func unmarshal(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// memberLinks returns the URIs of a collection's members. gofish would follow next links for ever,
// and start a goroutine for each member.
func memberLinks(client *gofish.APIClient, collection schemas.Link) ([]string, error) {
	return followPages(collection, func(uri string, page *collectionPage) error {
		_, err := getJSON(client, uri, page)
		return err
	})
}

type collectionPage struct {
	Members schemas.Links
	Next    string `json:"Members@odata.nextLink"`
}

// followPages is [memberLinks] with the caller's way to read a page.
func followPages(collection schemas.Link, read func(uri string, page *collectionPage) error) (links []string, err error) {
	seen := map[string]bool{}
	for uri := collection.String(); uri != ""; {
		switch {
		case seen[uri]:
			return links, limitErrorf("the next links of %s lead in a circle", clip(collection))
		case len(seen) == maxPages:
			return links, limitErrorf("%s has more than %d pages", clip(collection), maxPages)
		}
		seen[uri] = true
		var page collectionPage
		if err := read(uri, &page); err != nil {
			return links, err
		}
		if len(links)+len(page.Members) > maxMembers {
			return links, limitErrorf("%s has more than %d members", clip(collection), maxMembers)
		}
		links, uri = appendNew(links, page.Members), page.Next
	}
	return links, nil
}

// appendNew leaves out empty and repeated links.
func appendNew(links []string, more schemas.Links) []string {
	for _, link := range more {
		if link != "" && !slices.Contains(links, link.String()) {
			links = append(links, link.String())
		}
	}
	return links
}

// readMembers reads a collection of things that come and go, so a member that is not found is left out.
func readMembers[T any](c *Conn, client *gofish.APIClient, collection schemas.Link) ([]*T, error) {
	links, err := memberLinks(client, collection)
	if err != nil {
		return nil, err
	}
	var members []*T
	for _, link := range links {
		member := new(T)
		if _, err := getJSON(client, link, member); err == nil {
			members = append(members, member)
		} else if !HasStatus(c.classify(err), http.StatusNotFound) {
			return nil, err
		}
	}
	return members, nil
}
