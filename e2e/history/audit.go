package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// UserPrefix starts the API user name of a replica; instance/replica follows.
const UserPrefix = "bmclab:instance:"

// ActorPrefix starts the API user name of an actor; its name follows.
const ActorPrefix = "bmclab:actor:"

// markParameter tags a request whose only purpose is to show that the log has come this far.
const markParameter = "bmclab-mark"

// fenceMessage is how the fence in the shipped overlay words its refusal.
const fenceMessage = "outside this instance's watch filter"

// AuditPolicy makes an API server log what an [AuditLog] needs. Writes are logged with
// their replies, because metadata alone has neither labels nor a resourceVersion.
const AuditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitManagedFields: true
rules:
  - {level: None, users: ["system:apiserver"]}
  - {level: Metadata, nonResourceURLs: ["/version"]}
  - {level: None, nonResourceURLs: ["*"]}
  - {level: RequestResponse, verbs: [create, update, patch, delete, deletecollection]}
  - {level: None, userGroups: ["system:masters"]}
  - {level: Metadata}
`

// AuditLog is an io.Writer that turns an API server's audit log into calls. Of a body, it keeps only what a scope can depend on, and an Event's text.
type AuditLog struct {
	mu         sync.Mutex // guards every field
	partial    []byte
	calls      []Call
	unfinished map[string]int // audit id to index in calls
	marks      map[string]bool
	gaps       []string
	isPartial  bool
}

// reset forgets the calls so far.
func (a *AuditLog) reset() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls, a.unfinished, a.marks, a.gaps = nil, nil, nil, nil
}

// Calls returns the calls since recording began, in order of receipt.
func (a *AuditLog) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

func (a *AuditLog) Write(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.partial = append(a.partial, p...)
	for {
		line, rest, complete := bytes.Cut(a.partial, []byte("\n"))
		if !complete {
			return len(p), nil
		}
		a.partial = rest
		var event auditEvent
		if err := json.Unmarshal(line, &event); err != nil {
			a.gaps = append(a.gaps, fmt.Sprintf("a line of the audit log could not be read: %s", err))
		} else {
			a.record(event)
		}
	}
}

type auditEvent struct {
	AuditID, Stage, RequestURI, Verb string

	User      struct{ Username string }
	ObjectRef *struct{ APIGroup, APIVersion, Resource, Subresource, Namespace, Name string }

	ResponseStatus struct {
		Code    int
		Message string
	}
	ResponseObject auditObject

	RequestReceivedTimestamp, StageTimestamp time.Time
}

// auditObject is an object, a list of them or a Status.
type auditObject struct {
	Kind     string
	Metadata metav1.ObjectMeta
	Spec     json.RawMessage
	Items    []auditObject
	// These are an Event's, in its two API groups.
	Reason, Note, Message string
	Details               struct{ UID string }
}

func (a *AuditLog) record(event auditEvent) {
	_, rawQuery, _ := strings.Cut(event.RequestURI, "?")
	query, _ := url.ParseQuery(rawQuery)
	if a.marks == nil {
		a.marks, a.unfinished = map[string]bool{}, map[string]int{}
	}
	if event.ObjectRef == nil {
		if event.Stage == "RequestReceived" {
			a.marks[query.Get(markParameter)] = true
		}
		return
	}
	if event.Stage == "RequestReceived" {
		a.unfinished[event.AuditID] = len(a.calls)
		a.calls = append(a.calls, newCall(event, query))
		return
	}
	index, known := a.unfinished[event.AuditID]
	if !known {
		return // the end of a watch, or of a call from before the reset
	}
	delete(a.unfinished, event.AuditID)
	call := &a.calls[index]
	call.Status, call.When.Until = event.ResponseStatus.Code, event.StageTimestamp
	call.Fenced = strings.Contains(event.ResponseStatus.Message, fenceMessage)
	call.Name = cmp.Or(call.Name, event.ObjectRef.Name, event.ResponseObject.Metadata.Name)
	if call.IsWrite() && call.Status < http.StatusMultipleChoices && !query.Has("dryRun") {
		call.Written = written(*call, event.ResponseObject)
	}
}

func newCall(event auditEvent, query url.Values) Call {
	ref := event.ObjectRef
	call := Call{
		ID:          event.AuditID,
		Verb:        event.Verb,
		Resource:    schema.GroupVersionResource{Group: ref.APIGroup, Version: ref.APIVersion, Resource: ref.Resource},
		Subresource: ref.Subresource,
		Namespace:   ref.Namespace,
		Name:        ref.Name,
		Selector:    query.Get("labelSelector"),
		When:        Span{From: event.RequestReceivedTimestamp},
	}
	if isNamespace(call) {
		call.Namespace = ""
	}
	if sender, isInstance := strings.CutPrefix(event.User.Username, UserPrefix); isInstance {
		call.From = sender
	} else if actor, isActor := strings.CutPrefix(event.User.Username, ActorPrefix); isActor {
		call.Actor = actor
	}
	return call
}

func isNamespace(call Call) bool {
	return call.Resource.Group == "" && call.Resource.Resource == "namespaces"
}

func written(call Call, reply auditObject) []Written {
	if reply.Kind == "Status" {
		return []Written{{Namespace: call.Namespace, Name: call.Name, UID: reply.Details.UID, Removed: true}}
	}
	objects := []auditObject{reply}
	if call.Verb == "deletecollection" {
		objects = reply.Items
	}
	var result []Written
	for _, object := range objects {
		meta := object.Metadata
		version, _ := strconv.ParseUint(meta.ResourceVersion, 10, 64)
		deleting := strings.HasPrefix(call.Verb, "delete") || meta.DeletionTimestamp != nil
		result = append(result, Written{
			Namespace: meta.Namespace, Name: meta.Name, UID: string(meta.UID), Version: version,
			Kind: object.Kind, Labels: meta.Labels, Annotations: meta.Annotations, Spec: object.Spec,
			Text:    strings.TrimSpace(object.Reason + " " + object.Note + object.Message),
			Created: call.Status == http.StatusCreated,
			// A namespace has finalizers of its own, in its spec.
			Removed: deleting && len(meta.Finalizers) == 0 && !isNamespace(call),
		})
	}
	return result
}
