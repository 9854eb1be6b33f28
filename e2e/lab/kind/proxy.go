package kind

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

// startProxies has the API calls of some instances' pods come through this process, where the faults are. The
// pods are not changed, so it works for an overlay too: the node diverts them, and the proxy has the API server's certificate.
func (s *site) startProxies(ctx context.Context, plan lab.Plan) error {
	if plan.Intercept == nil || len(s.scenario.Proxied) == 0 {
		return nil
	}
	c := s.cluster
	service, serviceErr := c.apiService(ctx)
	certificate, certificateErr := c.servingCertificate(ctx)
	apiServer, addressErr := url.Parse(c.admin.Host)
	// A pod's own token passes through, so the proxy brings no identity.
	anonymous, transportErr := rest.TransportFor(rest.AnonymousClientConfig(c.admin))
	if err := errors.Join(serviceErr, certificateErr, addressErr, transportErr); err != nil {
		return fmt.Errorf("starting the proxy of the API server: %w", err)
	}
	for i, w := range s.workers() {
		if !slices.Contains(s.scenario.Proxied, s.scenario.Instances[i].Name) {
			continue
		}
		if err := tell(ctx, w.agent, agent.Divert, service); err != nil {
			return err
		}
		config := &tls.Config{Certificates: []tls.Certificate{certificate}}
		s.proxies[w] = apiproxy.Serve(agent.Diverted(w.agent.client), config, apiServer, podRouter{c.audit, plan, anonymous})
	}
	return nil
}

func (s *site) stopProxies() (err error) {
	for w, proxy := range s.proxies {
		err = errors.Join(err, proxy.Close(), tell(s.ctx, w.agent, agent.Divert, netip.AddrPort{}))
	}
	return err
}

// apiService returns the address at which pods reach the API server.
func (c *cluster) apiService(ctx context.Context) (netip.AddrPort, error) {
	service, err := c.core.Services(metav1.NamespaceDefault).Get(ctx, "kubernetes", metav1.GetOptions{})
	if err != nil {
		return netip.AddrPort{}, err
	}
	ip, err := netip.ParseAddr(service.Spec.ClusterIP)
	return netip.AddrPortFrom(ip, uint16(service.Spec.Ports[0].Port)), err
}

func (c *cluster) servingCertificate(ctx context.Context) (tls.Certificate, error) {
	pair, err := c.engine.run(ctx, "exec", c.controlPlaneName(), "cat", "/etc/kubernetes/pki/apiserver.crt", "/etc/kubernetes/pki/apiserver.key")
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair([]byte(pair), []byte(pair))
}

// podRouter takes a replica's calls through the faults, and lets those of the node's other pods pass.
type podRouter struct {
	audit *auditFeed
	plan  lab.Plan
	next  http.RoundTripper
}

func (r podRouter) RoundTrip(request *http.Request) (*http.Response, error) {
	if sender, known := r.audit.senders.Load(podOf(request)); known {
		return r.plan.Intercept(sender.(string), r.next).RoundTrip(request)
	}
	return r.next.RoundTrip(request)
}

// podOf returns the pod that a request's token was made for. The API server checks the signature.
func podOf(request *http.Request) string {
	var claims struct {
		Kubernetes struct{ Pod struct{ Name string } } `json:"kubernetes.io"`
	}
	if parts := strings.Split(request.Header.Get("Authorization"), "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1]) // a token that cannot be read names no pod
		_ = json.Unmarshal(payload, &claims)
	}
	return claims.Kubernetes.Pod.Name
}
