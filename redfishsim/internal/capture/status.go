package capture

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

// statuses gives the status that goes with an error, by the words in its message
// id or its text. A mockup keeps the body of an error, but not its status.
var statuses = []struct {
	words  *regexp.Regexp
	status int
}{
	{regexp.MustCompile(`(?i)MissingAtURI|not ?found|InvalidURI|SYS403|does not exist`), http.StatusNotFound},
	{regexp.MustCompile(`(?i)privilege|licen[sc]e|LIC501|SWC0242|Denied|forbidden|PasswordChange`), http.StatusForbidden},
	{regexp.MustCompile(`(?i)NoValidSession|unauthori[sz]ed`), http.StatusUnauthorized},
	{
		regexp.MustCompile(`(?i)unavailable|not ?ready|SYS518|UnknownState|ShuttingDown|InStandby|ServiceDisabled`),
		http.StatusServiceUnavailable,
	},
	{regexp.MustCompile(`(?i)not ?allowed`), http.StatusMethodNotAllowed},
	{regexp.MustCompile(`(?i)not ?implemented`), http.StatusNotImplemented},
	{regexp.MustCompile(`(?i)internal ?(server )?error|ErrorsDetected|Timeout|Failed$`), http.StatusInternalServerError},
}

// generalCode matches the codes that only point to the messages below them.
var generalCode = regexp.MustCompile(`(GeneralError|ExtendedInfo)$`)

// statusOfError returns the status that fits the JSON of a Redfish error.
func statusOfError(failure []byte) int {
	var ids, texts []string
	rawjson.Values(failure, func(s rawjson.String) {
		const enough = 16
		switch name := strings.ToLower(s.Property()); {
		case len(ids)+len(texts) > enough, generalCode.MatchString(s.Text):
		case name == "messageid", name == "code":
			ids = append(ids, s.Text)
		case name == "message", name == "":
			texts = append(texts, s.Text)
		}
	})
	if len(ids) > 0 && strings.HasSuffix(ids[0], ".Success") {
		return http.StatusOK // iLO reports a finished task so.
	}
	for _, text := range append(ids, texts...) {
		for _, known := range statuses {
			if known.words.MatchString(text) {
				return known.status
			}
		}
	}
	if len(ids) > 0 {
		return http.StatusBadRequest // The BMC had a reason of its own.
	}
	return http.StatusInternalServerError
}

var errorStatus = regexp.MustCompile(`(?:^|[\s>])([45]\d\d)\b`)

// statusOfPage returns the status that an error page in HTML or plain text names.
func statusOfPage(page []byte) int {
	text := strings.ToLower(string(page[:min(len(page), 2048)]))
	for status := http.StatusBadRequest; status <= http.StatusNetworkAuthenticationRequired; status++ {
		if words := http.StatusText(status); strings.Contains(words, " ") && strings.Contains(text, strings.ToLower(words)) {
			return status
		}
	}
	if match := errorStatus.FindStringSubmatch(text); match != nil {
		status, _ := strconv.Atoi(match[1])
		return status
	}
	return statusOfError(rawjson.Quote(text))
}

func isError(status int) bool { return status >= http.StatusBadRequest && status < 600 }

var (
	errorHead   = regexp.MustCompile(`^HTTP\S* +(\d{3})\b.*((?:\n.*\S.*)*)(?:\n\r?\n?|$)`)
	contentType = regexp.MustCompile(`(?im)^Content-Type: *([\w.+-]+/[\w.+-]+)`)
)

// ErrorText returns the content of an [ErrorFile].
func ErrorText(status int, mediaType string, body []byte) []byte {
	return append(fmt.Appendf(nil, "HTTP %d\nContent-Type: %s\n\n", status, mediaType), body...)
}

func (r *Reply) readErrorText() {
	text := toUTF8(r.Body)
	head := errorHead.FindSubmatch(text)
	if head == nil {
		r.Status, r.MediaType = statusOfPage(text), mediaTypeOf("", text)
		return
	}
	r.Body = text[len(head[0]):]
	r.MediaType = mediaTypeOf("", r.Body)
	if match := contentType.FindSubmatch(head[2]); match != nil {
		r.MediaType = string(match[1])
	}
	if r.Status, _ = strconv.Atoi(string(head[1])); !isError(r.Status) && r.Status != http.StatusOK {
		r.Status = http.StatusInternalServerError // A redirect, say, has no meaning without its BMC.
	}
	if compact, err := Compact(r.Body); err == nil {
		r.Body = compact
	}
}

// readCustom reports whether the file has the form of a [customFile].
func (r *Reply) readCustom() bool {
	var written struct {
		Status int             `json:"status"`
		Body   json.RawMessage `json:"body"`
	}
	compact, err := Compact(r.Body)
	if err != nil || json.Unmarshal(compact, &written) != nil || !isError(written.Status) {
		return false
	}
	if r.Status, r.Body = written.Status, written.Body; bytes.HasPrefix(r.Body, []byte(`"`)) {
		r.Body = []byte(rawjson.Text(r.Body))
	}
	if r.MediaType = mediaTypeOf("", r.Body); bytes.Contains(r.Body, []byte("<html")) {
		r.MediaType = "text/html"
	}
	return true
}
