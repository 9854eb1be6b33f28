package control

import (
	"bytes"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gorilla/mux"

	"github.com/bmclab-dev/bmclab/internal/yamljson"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

//go:embed openapi.yaml
var openAPI []byte

// Options configure the API.
type Options struct {
	// Token must come with every request, as a bearer token. Without one, the API
	// answers only requests that were made to loopback.
	Token string
	// Defaults supplies the address and credentials of an added BMC that has none.
	Defaults redfishsim.Spec
}

type server struct {
	fleet   *redfishsim.Fleet
	options Options
}

// NewHandler returns the control API of a fleet, with its metrics at /metrics.
func NewHandler(fleet *redfishsim.Fleet, options Options) http.Handler {
	s := &server{fleet: fleet, options: options}
	return s.guard(s.routes())
}

func (s *server) routes() *mux.Router {
	router := mux.NewRouter()
	route := func(method, path string, handler http.Handler) { router.Handle(path, handler).Methods(method) }
	route(http.MethodGet, "/v1/bmcs", endpoint(s.listBMCs))
	route(http.MethodPost, "/v1/bmcs", endpoint(s.addBMCs))
	route(http.MethodGet, "/v1/bmcs/{name}", s.withBMC(getBMC))
	route(http.MethodDelete, "/v1/bmcs/{name}", endpoint(s.removeBMC))
	route(http.MethodGet, "/v1/bmcs/{name}/state", s.withBMC(getState))
	route(http.MethodPatch, "/v1/bmcs/{name}/systems/{index}", s.withBMC(changeHost))
	route(http.MethodPost, "/v1/bmcs/{name}/restart", s.withBMC(restartBMC))
	route(http.MethodPost, "/v1/bmcs/{name}/hardware", s.withBMC(changeHardware))
	route(http.MethodGet, "/v1/faults", endpoint(s.listFaults))
	route(http.MethodPost, "/v1/faults", endpoint(s.addFaults))
	route(http.MethodDelete, "/v1/faults/{name:.+}", endpoint(s.clearFault))
	route(http.MethodGet, "/v1/journal", endpoint(s.queryJournal))
	route(http.MethodGet, "/v1/journal/follow", http.HandlerFunc(s.followJournal))
	route(http.MethodPost, "/v1/reset", endpoint(s.reset))
	route(http.MethodGet, "/v1/certificate", file("application/x-pem-file", s.fleet.CertificatePEM()))
	route(http.MethodGet, "/openapi.yaml", file("application/yaml", openAPI))
	route(http.MethodGet, "/metrics", metricsHandler(s.fleet))
	router.NotFoundHandler = refusal(http.StatusNotFound, "there is no such path; see /openapi.yaml")
	router.MethodNotAllowedHandler = refusal(http.StatusMethodNotAllowed, "the path does not allow that method; see /openapi.yaml")
	return router
}

// guard lets in the holder of the token or, if there is none, programs on this
// machine. A page in a browser on this machine is not such a program.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case s.options.Token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.options.Token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeJSON(w, http.StatusUnauthorized, errorBody{"the token is missing or wrong"})
		case s.options.Token == "" && (!isLoopback(r.RemoteAddr) || !isLoopback(r.Host) || origins.Check(r) != nil):
			writeJSON(w, http.StatusForbidden, errorBody{"without a token, the API serves only programs that address it on loopback"})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = hostPort
	}
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// endpoint returns a status and a value to send as JSON, or an error.
type endpoint func(*http.Request) (int, any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch status, value, err := e(r); {
	case err != nil:
		writeError(w, err)
	case value == nil:
		w.WriteHeader(status)
	default:
		writeJSON(w, status, value)
	}
}

func (s *server) withBMC(handle func(*redfishsim.BMC, *http.Request) (int, any, error)) endpoint {
	return func(r *http.Request) (int, any, error) {
		name := mux.Vars(r)["name"]
		if b := s.fleet.BMC(name); b != nil {
			return handle(b, r)
		}
		return 0, nil, fmt.Errorf("BMC %q: %w", name, redfishsim.ErrNotFound)
	}
}

func refusal(status int, message string) endpoint {
	return func(*http.Request) (int, any, error) { return status, errorBody{message}, nil }
}

func file(mediaType string, content []byte) http.Handler {
	if content == nil {
		return refusal(http.StatusNotFound, "this fleet has none")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = w.Write(content) // A client that has gone needs no reply.
	})
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, redfishsim.ErrNotFound), errors.Is(err, fault.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, redfishsim.ErrExists), errors.Is(err, fault.ErrExists):
		status = http.StatusConflict
	}
	writeJSON(w, status, errorBody{err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // A client that has gone needs no reply.
}

// decode reads a JSON or YAML body as strictly as a file.
func decode(r *http.Request, target any) error {
	text, err := io.ReadAll(io.LimitReader(r.Body, yamlfile.MaxBytes+1))
	if err != nil {
		return fmt.Errorf("reading the body: %w", err)
	}
	body, err := yamlfile.Parse("body", asYAML(text))
	if err != nil {
		return err
	}
	if len(body.Documents) != 1 {
		return errors.New("the body must be one JSON or YAML object")
	}
	body.Decode(body.Documents[0], target)
	return body.Err()
}

// asYAML rewrites JSON, which may escape slashes, use surrogate pairs and
// hold raw control characters, into the subset of it that the YAML parser reads.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if bytes.Contains(text, []byte(`\`)) && decoder.Decode(&value) == nil {
		if plain, err := json.Marshal(value); err == nil {
			text = plain
		}
	}
	return yamljson.Escape(text)
}
