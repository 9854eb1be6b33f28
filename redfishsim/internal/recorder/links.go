package recorder

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// linkNames are the properties that lead to something that is safe to read. The targets
// of actions, streams of events and dumps of diagnostic data have other names.
var linkNames = []string{"@odata.id", "@Redfish.ActionInfo", "Uri", "extref"}

var schemaReference = regexp.MustCompile(`Reference\s+Uri="(/[^"]+)"`)

func isNextLink(name string) bool { return strings.HasSuffix(name, "@odata.nextLink") }

func isLink(name string) bool { return slices.Contains(linkNames, name) || isNextLink(name) }

// property returns the text of one of a reply's own properties, or nil.
func (r *reply) property(name string) []byte {
	if r.isJSON {
		return propertyOf(r.body, name)
	}
	return nil
}

func propertyOf(object []byte, name string) []byte {
	for found, value := range rawjson.Properties(object) {
		if found == name {
			return value
		}
	}
	return nil
}

func isServiceRoot(r *reply) bool {
	return strings.HasPrefix(rawjson.Text(r.property("@odata.type")), "#ServiceRoot.") ||
		document.Key(rawjson.Text(r.property("@odata.id"))) == document.Root
}

// follow queues what a reply links to.
func (r *Recorder) follow(got *reply, from target) {
	if !got.isJSON {
		for _, match := range schemaReference.FindAllSubmatch(got.body, r.options.Limit) {
			r.link(string(match[1]), target{})
		}
		return
	}
	if got.uri == rootURI {
		// Any account may read the systems, so a 401 there is about the password.
		r.link(rawjson.Text(propertyOf(got.property("Systems"), "@odata.id")), target{})
	}
	rawjson.Values(got.body, func(s rawjson.String) {
		if isNextLink(s.Property()) {
			r.link(s.Text, target{page: from.page + 1})
		} else if isLink(s.Property()) {
			r.link(s.Text, target{})
		}
	})
	if got.uri == rootURI {
		for _, uri := range []string{"/redfish", document.Root + "/odata", document.Root + "/$metadata"} {
			r.link(uri, target{})
		}
	}
	settings := got.property("@Redfish.Settings")
	if settings != nil && got.property("Attributes") != nil && propertyOf(settings, "SettingsObject") == nil {
		r.link(document.Child(got.uri, capture.UnlinkedSettings), target{guessed: true})
	}
}

// link queues a link as t, if it is on the BMC and can be the name of a folder.
func (r *Recorder) link(link string, t target) {
	if !strings.HasPrefix(link, "/") && !strings.Contains(link, "://") {
		return // iLO gives its schemas a bare name as @odata.id.
	}
	link, _, _ = strings.Cut(link, "#")
	if r.seen["link "+link] || r.overLimit {
		return
	}
	uri, err := r.resolve(link, t.page > 0)
	if t.uri = uri; err == nil {
		r.enqueue(t)
	} else if len(r.seen) < 2*r.options.Limit {
		r.seen["link "+link] = true
		r.leaveOut(withoutCredentials(link), err)
	}
}

func (r *Recorder) resolve(link string, isPage bool) (string, error) {
	const mostSegments, longestName = 40, 255
	u, err := url.Parse(link)
	switch {
	case err != nil || len(link) > service.MaxURILength:
		return "", errors.New("it is not a URI that can be served")
	case u.Host != "" && !r.client.isOwn(r.client.origin.ResolveReference(u)):
		return "", errors.New("it is on another address")
	}
	uri := u.EscapedPath()
	if isPage && u.RawQuery != "" {
		uri += "?" + strings.NewReplacer("/", "%2F", " ", "%20").Replace(u.RawQuery)
	}
	names := strings.Split(strings.TrimPrefix(strings.TrimSuffix(u.Path, "/"), "/"), "/")
	odd := func(name string) bool { return strings.Trim(name, ".") == "" || strings.ContainsAny(name, "\\\x00") }
	tooLong := func(name string) bool { return len(name) > longestName }
	if len(names) > mostSegments || slices.ContainsFunc(names, odd) || slices.ContainsFunc(strings.Split(uri, "/"), tooLong) {
		return "", errors.New("its path cannot be that of a folder in the capture")
	}
	return uri, nil
}
