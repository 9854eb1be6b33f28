package simtest

import (
	"net/http"
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

// At returns the value at a path such as "Boot/BootOrder", with integers as int.
func (r Reply) At(path string) any {
	value := document.Get[any](r.Body, strings.Split(path, "/")...)
	if number, ok := document.Integer(value); ok {
		return int(number)
	}
	return value
}

// Text returns the string at a path.
func (r Reply) Text(path string) string { return document.Text(r.Body, strings.Split(path, "/")...) }

// Location returns the Location header.
func (r Reply) Location() string { return r.Header.Get("Location") }

// Members returns the URIs in a collection.
func (r Reply) Members() (uris []string) {
	for _, link := range document.Items[document.Object](r.Body, "Members") {
		uris = append(uris, document.URI(link))
	}
	return uris
}

// Messages returns the last part of the id of each message in an error or a resource.
func (r Reply) Messages() (keys []string) {
	holder := r.Body
	if inner := document.Get[document.Object](holder, "error"); inner != nil {
		holder = inner
	}
	for _, info := range document.Items[document.Object](holder, "@Message.ExtendedInfo") {
		id := document.Text(info, "MessageId")
		keys = append(keys, id[strings.LastIndex(id, ".")+1:])
	}
	return keys
}

// Answer matches a reply with that status and, if any are given, exactly those messages.
func Answer(status int, messages ...string) types.GomegaMatcher {
	if len(messages) == 0 {
		return gomega.HaveField("Status", status)
	}
	return gomega.And(gomega.HaveField("Status", status), gomega.HaveField("Messages()", messages))
}

// Dropped matches the lack of a reply.
func Dropped() types.GomegaMatcher { return Answer(0) }

// Crawl reads every resource that links lead to from the service root.
func (c Client) Crawl() map[string]Reply {
	replies := map[string]Reply{}
	for queue := []string{document.Root + "/"}; len(queue) > 0; queue = queue[1:] {
		uri := queue[0]
		if _, seen := replies[uri]; seen {
			continue
		}
		replies[uri] = c.Do(http.MethodGet, uri, "")
		document.Rewrite(replies[uri].Body, func(name string, value any) (any, bool) {
			if link, ok := value.(string); ok && (name == "@odata.id" || name == "Uri" || name == "@Redfish.ActionInfo") {
				link, _, _ = strings.Cut(link, "#")
				queue = append(queue, link)
			}
			return nil, false
		})
	}
	return replies
}
