package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

const (
	jsonType = "application/json"
	// maxProperties bounds a resource. A wider object is served as a plain file.
	maxProperties = 1 << 16
)

// Reply is what a BMC answered to one GET.
type Reply struct {
	// File is its name in the capture, and URI what that stands for.
	File, URI string
	Status    int
	MediaType string
	// Body is compact if it is JSON.
	Body []byte

	// ID, Type and Tag are a resource's @odata.id, @odata.type and @odata.etag.
	ID, Type, Tag string
	// IsCollection is set if it has Members, and Writable if it has Actions or attributes.
	IsCollection, Writable bool

	isObject bool
	rank     rank
}

// IsResource reports whether the reply is a JSON object, and no error.
func (r *Reply) IsResource() bool { return r.isObject && r.Status == http.StatusOK }

// newReply always returns a reply. The error is for a .json file that holds no JSON object.
func newReply(file string, data []byte) (*Reply, error) {
	r := &Reply{File: file, Status: http.StatusOK, Body: data}
	name := path.Base(file)
	switch {
	case name == customFile && r.readCustom():
		r.rank = custom
		return r, nil
	case name == ErrorFile:
		r.readErrorText()
		r.rank = errorText
		return r, nil
	case name == IndexFile:
		r.rank = jsonIndex
	case name == "index"+path.Ext(name) && name != "index":
		r.rank = otherIndex
	}
	if path.Ext(name) != ".json" {
		r.MediaType = mediaTypeOf(name, data)
		return r, nil
	}
	return r, r.readJSON()
}

func mediaTypeOf(name string, data []byte) string {
	if path.Ext(name) == ".xml" {
		return "application/xml"
	}
	if json.Valid(data) {
		return jsonType
	}
	mediaType, _, _ := strings.Cut(http.DetectContentType(data), ";")
	return mediaType
}

// toUTF8 drops the byte order mark and the padding that some tools and BMCs add.
func toUTF8(data []byte) []byte {
	if len(data) > 0 && data[0] >= 0xEF { // Only a mark begins so. Spare the others a copy.
		if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
			data = text
		}
	}
	return bytes.TrimRight(data, "\x00")
}

// Compact returns data as compact JSON in UTF-8.
func Compact(data []byte) ([]byte, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, toUTF8(data)); err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	if compact.Len() < len(data)*3/4 {
		return bytes.Clone(compact.Bytes()), nil // Let go of the room that the spaces took.
	}
	return compact.Bytes(), nil
}

func (r *Reply) readJSON() error {
	r.MediaType = jsonType
	compact, err := Compact(r.Body)
	if err != nil {
		// Broken JSON is what the BMC sent. Other text in its place is an error page.
		if text := bytes.TrimSpace(toUTF8(r.Body)); len(text) > 0 && text[0] != '{' && text[0] != '[' {
			if r.MediaType = mediaTypeOf("", text); strings.HasPrefix(r.MediaType, "text/") {
				r.Status = statusOfPage(text)
			}
		}
		return err
	}
	if r.Body = compact; compact[0] != '{' {
		return errors.New("not a JSON object")
	}
	r.readHead()
	return nil
}

// readHead notes what must be known of an object without decoding it.
func (r *Reply) readHead() {
	var failure, messages []byte
	count, hasID := 0, false
	for name, value := range rawjson.Properties(r.Body) {
		if count++; count > maxProperties {
			return
		}
		switch name {
		case "@odata.id":
			r.ID, hasID = rawjson.Text(value), true
		case "Id":
			hasID = true
		case "@odata.type":
			r.Type = rawjson.Text(value)
		case "@odata.etag":
			r.Tag = rawjson.Text(value)
		case "Members":
			r.IsCollection = true
		case "Actions", "AttributeRegistry":
			r.Writable = true
		case "error":
			failure = value
		case "@Message.ExtendedInfo":
			messages = value
		case "Type":
			if strings.HasPrefix(rawjson.Text(value), "ExtendedError.") { // iLO 4
				messages = r.Body
			}
		}
	}
	r.isObject = true
	// bmcweb puts an error beside the properties that it did manage to read.
	if len(failure) > len("{}") && failure[0] == '{' || rawjson.Text(failure) != "" && !hasID {
		r.Status = statusOfError(failure)
	} else if messages != nil && !hasID {
		r.Status = statusOfError(messages)
	}
}

// stub returns the part of a resource that is known without decoding it.
func (r *Reply) stub() document.Object {
	stub := document.Link(r.URI)
	if r.Type != "" {
		stub["@odata.type"] = r.Type
	}
	return stub
}

// The sizes from which [Reply.Decode] leaves a property as text.
const (
	largeProperty = 64 << 10
	// largeList is for the lists that the simulator reads.
	largeList = 8 << 20
	// largeResource is for all its properties together.
	largeResource = largeList + 1<<20
)

// largeProperties returns the choice of what stays as text, for the properties of one resource in turn.
func largeProperties() func(name string, value []byte) bool {
	room := largeResource
	return func(name string, value []byte) bool {
		most := largeProperty
		if name == "Members" || name == "Attributes" || name == "RegistryEntries" {
			most = largeList
		}
		if len(value) > min(most, room) {
			return true
		}
		room -= len(value)
		return false
	}
}

// Decode returns a resource as an object whose @odata.id is its URI. A large
// property stays a [json.RawMessage].
func (r *Reply) Decode() document.Object { return r.DecodeExcept(largeProperties()) }

// DecodeExcept is [Reply.Decode] with another choice of what stays as text.
func (r *Reply) DecodeExcept(keep func(name string, value []byte) bool) document.Object {
	object := document.Object{}
	for name, value := range rawjson.Properties(r.Body) {
		switch {
		case value[0] == '"':
			object[name] = rawjson.Text(value)
		case isContainer(value) && keep(name, value):
			object[name] = json.RawMessage(value)
		default:
			var decoded any
			decoder := json.NewDecoder(bytes.NewReader(value))
			decoder.UseNumber()
			_ = decoder.Decode(&decoded) // Compact has checked it.
			object[name] = decoded
		}
	}
	object["@odata.id"] = r.URI
	return object
}

func isContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// decodedValues returns how many values [Reply.Decode] would make.
func (r *Reply) decodedValues() (total int) {
	isLarge := largeProperties()
	for name, value := range rawjson.Properties(r.Body) {
		values := 1
		if isContainer(value) && !isLarge(name, value) {
			values, _ = rawjson.Measure(value)
		}
		total += values
	}
	return total
}
