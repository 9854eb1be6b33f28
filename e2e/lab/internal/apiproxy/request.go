package apiproxy

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/e2e/history"
)

// callOf describes a request as the audit log would. One that is for no resource, such as discovery, has only its path, as the name.
func callOf(sender string, request *http.Request, body []byte) history.Call {
	call := history.Call{From: sender, Verb: strings.ToLower(request.Method)}
	parts := strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	switch {
	case len(parts) >= 3 && parts[0] == "api":
		call.Resource, parts = schema.GroupVersionResource{Version: parts[1]}, parts[2:]
	case len(parts) >= 4 && parts[0] == "apis":
		call.Resource, parts = schema.GroupVersionResource{Group: parts[1], Version: parts[2]}, parts[3:]
	default:
		call.Name = request.URL.Path
		return call
	}
	if len(parts) >= 3 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		call.Namespace, parts = parts[1], parts[2:]
	}
	parts = append(parts, "", "")
	call.Resource.Resource, call.Name, call.Subresource = parts[0], parts[1], parts[2]

	query := request.URL.Query()
	call.Selector = query.Get("labelSelector")
	switch {
	case request.Method == http.MethodPut:
		call.Verb = "update"
	case request.Method == http.MethodPost:
		call.Verb = "create"
		if call.Name == "" {
			call.Name = metadataOf(body).Name
		}
	case request.Method == http.MethodDelete && call.Name == "":
		call.Verb = "deletecollection"
	case request.Method == http.MethodGet && call.Name == "":
		call.Verb = "list"
		if watch, _ := strconv.ParseBool(query.Get("watch")); watch {
			call.Verb = "watch"
		}
		if selector, err := fields.ParseSelector(query.Get("fieldSelector")); err == nil {
			call.Name, _ = selector.RequiresExactMatch("metadata.name")
		}
	}
	return call
}

// canConflict reports whether the API server could answer a call with 409. A write that names no version cannot lose a race.
func canConflict(call history.Call, body []byte) bool {
	switch call.Verb {
	case "create":
		return true
	case "update", "patch":
		// The second test is for a JSON patch, which is a list.
		return metadataOf(body).ResourceVersion != "" || bytes.Contains(body, []byte(`"/metadata/resourceVersion"`))
	case "delete":
		var options metav1.DeleteOptions
		decode(body, &options)
		return options.Preconditions != nil
	default:
		return false
	}
}

func metadataOf(object []byte) metav1.ObjectMeta {
	var partial metav1.PartialObjectMetadata
	decode(object, &partial)
	return partial.ObjectMeta
}

// decode reads JSON, or the protobuf in which built-in kinds travel. What it cannot read is the API server's to refuse.
func decode(data []byte, into interface{ Unmarshal([]byte) error }) {
	var envelope runtime.Unknown
	if message, isProtobuf := bytes.CutPrefix(data, []byte("k8s\x00")); !isProtobuf {
		_ = json.Unmarshal(data, into)
	} else if envelope.Unmarshal(message) == nil {
		_ = into.Unmarshal(envelope.Raw)
	}
}
