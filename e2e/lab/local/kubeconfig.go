package local

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/url"
	"slices"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/apiproxy"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// kubeconfig gives a replica its own identity. It leads to a proxy if a fault may touch the replica's calls.
func (s *site) kubeconfig(sender string, instance *scenario.Instance) ([]byte, error) {
	user, err := s.backend.plane.AddUser(history.UserPrefix+sender, instanceGroup)
	if err != nil {
		return nil, err
	}
	direct, err := user.KubeConfig()
	if err != nil || s.plan.Intercept == nil || !slices.Contains(s.plan.Scenario.Proxied, instance.Name) {
		return direct, err
	}
	address, proxyErr := s.startProxy(sender, user.Config())
	config, loadErr := clientcmd.Load(direct)
	if err := errors.Join(proxyErr, loadErr); err != nil {
		return nil, err
	}
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + address
	}
	return clientcmd.Write(*config)
}

// startProxy listens for one replica, and returns the address. A client certificate ends at
// the proxy, so it dials with the same one: the audit log and RBAC see the replica as before.
func (s *site) startProxy(sender string, replica *rest.Config) (string, error) {
	certificate, certificateErr := s.backend.plane.ServingCertificate()
	transport, transportErr := rest.TransportFor(replica)
	apiServer, addressErr := url.Parse(replica.Host)
	if err := errors.Join(certificateErr, transportErr, addressErr); err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(replica.CertData)
	s.proxies = append(s.proxies, apiproxy.Serve(listener, config, apiServer, s.plan.Intercept(sender, transport)))
	return listener.Addr().String(), nil
}
