package registry

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Handler serves the API that the probe image speaks.
func (r *Registry) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /register", r.withMessage(r.register))
	mux.HandleFunc("POST /bootstate", r.withMessage(r.bootState))
	mux.HandleFunc("GET /systems/{uuid}", r.withReport(func(w http.ResponseWriter, _ string, report Report) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(report.raw) // the client may have gone
	}))
	mux.HandleFunc("DELETE /delete/{uuid}", r.withReport(func(_ http.ResponseWriter, uuid string, _ Report) { r.Forget(uuid) }))
	return mux
}

// message is the body of either POST.
type message struct {
	SystemUUID string          `json:"systemUUID"`
	Data       json.RawMessage `json:"data"`
	Booted     bool            `json:"booted"`
}

func (r *Registry) withMessage(handle func(http.ResponseWriter, *http.Request, message)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body := message{Data: json.RawMessage("{}")}
		err := json.NewDecoder(http.MaxBytesReader(w, request.Body, MaxReportBytes)).Decode(&body)
		body.SystemUUID = strings.ToLower(body.SystemUUID)
		switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
		case tooLarge:
			http.Error(w, "the body is larger than 1 MiB", http.StatusRequestEntityTooLarge)
		case err != nil:
			http.Error(w, "the body is not valid JSON: "+err.Error(), http.StatusBadRequest)
		case !r.servers.Owns(request.Context(), body.SystemUUID):
			http.Error(w, "this instance has no Server with that systemUUID", http.StatusNotFound)
		default:
			handle(w, request, body)
		}
	}
}

func (r *Registry) withReport(handle func(w http.ResponseWriter, uuid string, report Report)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if report, ok := r.Report(request.PathValue("uuid")); ok {
			handle(w, request.PathValue("uuid"), report)
		} else {
			http.Error(w, "there is no report of that system", http.StatusNotFound)
		}
	}
}

func (r *Registry) register(w http.ResponseWriter, request *http.Request, body message) {
	report := Report{raw: body.Data}
	if err := json.Unmarshal(body.Data, &report); err != nil {
		http.Error(w, "data is not a report: "+err.Error(), http.StatusBadRequest)
		return
	}
	r.store(body.SystemUUID, report)
	r.servers.Reported(request.Context(), body.SystemUUID)
	w.WriteHeader(http.StatusCreated)
}

func (r *Registry) bootState(w http.ResponseWriter, request *http.Request, body message) {
	if !body.Booted {
		return
	}
	if err := r.servers.Booted(request.Context(), body.SystemUUID); apierrors.IsNotFound(err) {
		http.Error(w, "the Server has no boot configuration", http.StatusNotFound)
	} else if err != nil {
		http.Error(w, "the boot could not be recorded; try again", http.StatusServiceUnavailable)
	}
}
