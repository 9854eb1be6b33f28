package metrics

import (
	"crypto/tls"
	"errors"
	"flag"
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// Endpoint says how metrics are served.
type Endpoint struct {
	server server.Options
	http2  bool
}

// BindFlags registers the settings as flags.
func (e *Endpoint) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&e.server.BindAddress, "metrics-bind-address", ":8080", "The address of the metrics endpoint; 0 turns it off.")
	flags.BoolVar(&e.server.SecureServing, "metrics-secure", true, "Serve metrics over HTTPS, and only to a token that may get /metrics.")
	flags.StringVar(&e.server.CertDir, "metrics-cert-path", "", "The folder with the certificate for metrics. If empty, one is generated.")
	flags.StringVar(&e.server.CertName, "metrics-cert-name", "tls.crt", "The name of that certificate's file.")
	flags.StringVar(&e.server.KeyName, "metrics-cert-key", "tls.key", "The name of its key's file.")
	flags.BoolVar(&e.http2, "enable-http2", false, "Offer HTTP/2 on the metrics endpoint.")
}

// Serving returns the manager's options for serving m.
func (e Endpoint) Serving(m *Metrics) server.Options {
	options := e.server
	if !e.http2 {
		options.TLSOpts = append(options.TLSOpts, func(config *tls.Config) { config.NextProtos = []string{"http/1.1"} })
	}
	// A filter is the only way to replace the manager's own handler.
	options.FilterProvider = func(config *rest.Config, api *http.Client) (server.Filter, error) {
		tokens, tokensErr := authentication.NewForConfigAndClient(config, api)
		rights, rightsErr := authorization.NewForConfigAndClient(config, api)
		handler := m.Handler()
		if options.SecureServing {
			handler = doorman{tokens.TokenReviews(), rights.SubjectAccessReviews(), handler}
		}
		return func(logr.Logger, http.Handler) (http.Handler, error) { return handler, nil }, errors.Join(tokensErr, rightsErr)
	}
	return options
}

// doorman asks the API server about each scraper. controller-runtime's filter for this would link in the whole API server library.
type doorman struct {
	tokens authentication.TokenReviewInterface
	rights authorization.SubjectAccessReviewInterface
	next   http.Handler
}

func (d doorman) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if status := d.judge(request); status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	d.next.ServeHTTP(w, request)
}

func (d doorman) judge(request *http.Request) int {
	token, found := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	if !found {
		return http.StatusUnauthorized
	}
	identity, err := d.tokens.Create(request.Context(), &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusServiceUnavailable
	}
	if !identity.Status.Authenticated {
		return http.StatusUnauthorized
	}
	user := identity.Status.User
	question := authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Path: "/metrics", Verb: "get"},
	}
	for key, values := range user.Extra {
		question.Extra[key] = authorizationv1.ExtraValue(values)
	}
	answer, err := d.rights.Create(request.Context(), &authorizationv1.SubjectAccessReview{Spec: question}, metav1.CreateOptions{})
	switch {
	case err != nil:
		return http.StatusServiceUnavailable
	case !answer.Status.Allowed:
		return http.StatusForbidden
	}
	return http.StatusOK
}
