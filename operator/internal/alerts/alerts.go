// Package alerts receives what BMCs send to their event subscriptions.
package alerts

import (
	"cmp"
	"encoding/json"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// The receiver is unauthenticated, so what one request can cause is limited.
const (
	maxBodyBytes = 1 << 20
	maxEvents    = 10
)

// Receiver counts the messages of an instance's own BMCs, and turns their warnings into Kubernetes events.
type Receiver struct {
	BMCs   scope.Reader
	Events events.EventRecorder
	Count  func(kind string)
}

// Handler serves the paths that subscriptions name.
func (r Receiver) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, kind := range []string{"alerts", "metricsreport"} {
		mux.HandleFunc("POST /serverevents/"+kind+"/{bmc}", func(w http.ResponseWriter, request *http.Request) { r.receive(w, request, kind) })
	}
	return mux
}

func (r Receiver) receive(w http.ResponseWriter, request *http.Request, kind string) {
	var sender v1alpha1.BMC
	if r.BMCs.Get(request.Context(), client.ObjectKey{Name: request.PathValue("bmc")}, &sender) != nil {
		http.Error(w, "this instance has no such BMC", http.StatusNotFound)
		return
	}
	var body struct {
		Events []struct{ MessageID, Message, Severity, MessageSeverity string }
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, request.Body, maxBodyBytes)).Decode(&body); err != nil {
		http.Error(w, "the body is not a Redfish event of at most 1 MiB: "+err.Error(), http.StatusBadRequest)
		return
	}
	r.Count(kind)
	for _, event := range body.Events[:min(len(body.Events), maxEvents)] {
		if severity := cmp.Or(event.MessageSeverity, event.Severity); severity == "Warning" || severity == "Critical" {
			r.Events.Eventf(&sender, nil, corev1.EventTypeWarning, severity+"Alert", "Receive", "%.50s: %.200s", event.MessageID, event.Message)
		}
	}
	w.WriteHeader(http.StatusNoContent)
}
