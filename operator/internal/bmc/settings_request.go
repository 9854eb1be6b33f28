package bmc

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
)

var (
	// ownResource has the trees that hold a BMC's own settings. With no dot segment and no escape, a path means what it says.
	ownResource = regexp.MustCompile(`(?i)^/redfish/v1/(Managers|AccountService|SessionService|EventService|CertificateService|LicenseService|TelemetryService)(/[\w-][\w.:-]*)*/?$`)
	// hostControl has what vendors keep under a manager, although it restarts something or decides what a host boots.
	hostControl = regexp.MustCompile(`(?i)VirtualMedia|RemoteMap|RemoteControl|Reset|SystemConfiguration|/Job`)
	// hostAttribute has Dell's attributes of that sort.
	hostAttribute = regexp.MustCompile(`(?i)(^|")(ServerBoot|RFS|VirtualMedia|ServerPwr)\.`)
)

// MayControlHost reports whether a setting could switch a host, change what it boots, or do something unknown to it.
func MayControlHost(key, value string) bool {
	return strings.HasPrefix(key, http.MethodPost+" ") && strings.Contains(strings.ToLower(key), "/actions/") ||
		hostAttribute.MatchString(key) || hostAttribute.MatchString(value)
}

// compareRequest returns a problem for a setting that cannot be sent, and an error for a BMC that cannot be read.
func (c *Conn) compareRequest(client *gofish.APIClient, method, uri, text string) (change Change, problem, err error) {
	var body, current map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	switch {
	case method != http.MethodPatch && method != http.MethodPost:
		return change, errors.New("must be an attribute's name, or PATCH or POST and a URI"), nil
	case !ownResource.MatchString(uri) || hostControl.MatchString(uri):
		return change, errors.New("is not a setting of the BMC itself"), nil
	case !json.Valid([]byte(text)) || decoder.Decode(&body) != nil || body == nil:
		return change, errors.New("the value must be a JSON object"), nil
	}
	change = Change{method: method, uri: uri, value: body}
	_, err = getJSON(client, uri, &current)
	if failure, ok := errors.AsType[*Error](c.classify(err)); ok && failure.Refused() {
		if method == http.MethodPatch {
			return change, failure, nil
		}
		change.Unreadable, err = true, nil // as an action is
	}
	change.compare(body, current)
	if method == http.MethodPost {
		change.Unreadable, change.Differs = change.Unreadable || change.Differs, false
	}
	return change, nil, err
}

// compare checks that want is a subset of have. A password reads as null, or not at all.
func (c *Change) compare(want, have any) {
	switch want := want.(type) {
	case map[string]any:
		have, _ := have.(map[string]any)
		for key, value := range want {
			c.compare(value, have[key])
		}
	case []any:
		// BMCs pad a list of fixed length with empty entries.
		have, _ := have.([]any)
		c.Differs = c.Differs || len(have) < len(want) ||
			slices.ContainsFunc(have[len(want):], func(extra any) bool { return extra != nil && extra != "" })
		for i := range min(len(want), len(have)) {
			c.compare(want[i], have[i])
		}
	default:
		if have == nil && want != nil {
			c.Unreadable = true
		} else if fmt.Sprint(want) != fmt.Sprint(have) {
			c.Differs = true
		}
	}
}
