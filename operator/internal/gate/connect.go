package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"
	"github.com/gophercloud/gophercloud/v2/openstack/config"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"github.com/gophercloud/gophercloud/v2/pagination"
	"go.yaml.in/yaml/v3"
)

const (
	// microversion is the first with soft power requests. Asking for no more suits every later Ironic.
	microversion = "1.27"
	// requestTimeout bounds one request to Ironic or Keystone.
	requestTimeout = time.Minute
)

// Connect returns a client for the Ironic of a cloud in clouds.yaml or, with no name, of the OS_* variables.
// It sends one request, so that a wrong address or password shows before any host is begun.
func Connect(ctx context.Context, cloudName string) (*gophercloud.ServiceClient, error) {
	c, err := loadCloud(cloudName)
	if err != nil {
		return nil, err
	}
	client, err := c.connect(ctx)
	if err == nil {
		client.Type, client.Microversion = "baremetal", microversion
		first := func(_ context.Context, page pagination.Page) (bool, error) { return false, nil }
		err = explain("listing Ironic's nodes", nodes.List(client, nodes.ListOpts{Limit: 1}).EachPage(ctx, first))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.source, err)
	}
	return client, nil
}

func (c *cloud) connect(ctx context.Context) (*gophercloud.ServiceClient, error) {
	auth := c.known.AuthInfo
	if err := cmp.Or(checkURL("the endpoint", c.endpoint()), checkURL("auth_url", auth.AuthURL)); err != nil {
		return nil, err
	}
	login, where, trust, err := c.parse()
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = trust
	provider := &gophercloud.ProviderClient{HTTPClient: http.Client{Transport: transport, Timeout: requestTimeout}}
	client := &gophercloud.ServiceClient{ProviderClient: provider}

	switch authType := c.authType(); authType {
	case "none", "noauth":
	case "http_basic":
		if auth.Username == "" || auth.Password == "" {
			return nil, errors.New("auth_type http_basic needs a username and a password")
		}
		basic := base64.StdEncoding.EncodeToString([]byte(auth.Username + ":" + auth.Password))
		client.MoreHeaders = map[string]string{"Authorization": "Basic " + basic}
	case "password", "v3password", "token", "v3token", "v3applicationcredential":
		if login.IdentityEndpoint == "" {
			return nil, fmt.Errorf("auth_type %s needs auth_url; a standalone Ironic has auth_type none or http_basic", authType)
		}
		// A token may run out during a long run.
		login.AllowReauth = login.TokenID == ""
		client.ProviderClient, err = config.NewProviderClient(ctx, login, config.WithHTTPClient(provider.HTTPClient))
		if err != nil {
			return nil, explain("logging in to Keystone", err)
		}
		if c.endpoint() == "" {
			client, err = openstack.NewBareMetalV1(client.ProviderClient, where)
			return client, explain("looking for Ironic in Keystone's catalog", err)
		}
	default:
		return nil, fmt.Errorf("auth_type %q is none of: none, http_basic, password, token, v3applicationcredential", authType)
	}
	if c.endpoint() == "" {
		return nil, errors.New("a standalone Ironic needs baremetal_endpoint_override or endpoint (OS_ENDPOINT)")
	}
	client.Endpoint = strings.TrimSuffix(strings.TrimRight(c.endpoint(), "/"), "/v1") + "/v1/"
	return client, nil
}

// authType is the one that is given. Without one, an endpoint alone stands for a standalone Ironic.
func (c *cloud) authType() string {
	auth := c.known.AuthInfo
	if c.known.AuthType == "" && c.endpoint() != "" && auth.AuthURL == "" && auth.Username == "" {
		return "none"
	}
	return cmp.Or(strings.ToLower(string(c.known.AuthType)), "password")
}

// parse has gophercloud work out the login, the scope and the certificates.
func (c *cloud) parse() (gophercloud.AuthOptions, gophercloud.EndpointOpts, *tls.Config, error) {
	const name = "chosen"
	known, auth := c.known, *c.known.AuthInfo
	if known.AuthInfo = &auth; auth.UserDomainName+auth.UserDomainID+auth.DomainName+auth.DomainID == "" && auth.Username != "" {
		auth.UserDomainID = auth.DefaultDomain
	}
	if auth.ProjectDomainName+auth.ProjectDomainID+auth.DomainName+auth.DomainID == "" {
		auth.ProjectDomainID = auth.DefaultDomain
	}
	if c.extra.Insecure {
		known.Verify = new(false)
	}
	text, err := yaml.Marshal(clouds.Clouds{Clouds: map[string]clouds.Cloud{name: known}})
	if err != nil {
		return gophercloud.AuthOptions{}, gophercloud.EndpointOpts{}, nil, err
	}
	return clouds.Parse(clouds.WithCloudName(name), clouds.WithCloudsYAML(bytes.NewReader(text)))
}

// checkURL does not repeat the value, which may hold a password.
func checkURL(what, value string) error {
	switch parsed, err := url.Parse(value); {
	case value == "":
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("%s must be a URL that begins with http:// or https://", what)
	case parsed.User != nil:
		return fmt.Errorf("%s must hold no user or password: give those as username and password", what)
	}
	return nil
}
