package gate

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const secret = "s3cr3t"

// openStack is an Ironic and a Keystone that note how they were approached.
type openStack struct {
	*httptest.Server
	login, credentials string
}

func (o *openStack) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	reply.Header().Set("Content-Type", "application/json")
	user, password, isBasic := request.BasicAuth()
	switch request.URL.Path {
	case "/v3/auth/tokens":
		var body struct{ Auth json.RawMessage }
		_ = json.NewDecoder(request.Body).Decode(&body) // the test compares it
		o.login = string(body.Auth)
		reply.Header().Set("X-Subject-Token", "token")
		reply.WriteHeader(http.StatusCreated)
		fmt.Fprintf(reply, `{"token": {"catalog": [{"type": "baremetal", "endpoints": [{"interface": "public", "url": "%s/metal/v1"}]}]}}`, o.URL)
	case "/v1/nodes", "/metal/v1/nodes":
		if isBasic && user != "me" {
			reply.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(reply, `{"error": {"message": "Incorrect username or password"}}`)
			return
		}
		o.credentials = strings.Join(strings.Fields(fmt.Sprintln(request.URL.Path, user, password,
			request.Header.Get("X-Auth-Token"), request.Header.Get("X-OpenStack-Ironic-API-Version"))), " ")
		fmt.Fprint(reply, `{"nodes": []}`)
	default:
		reply.WriteHeader(http.StatusNotFound)
	}
}

func TestConnect(t *testing.T) {
	const basic, keystone = "auth_type: http_basic, cacert: ca.pem, ", "cacert: ca.pem, auth: {auth_url: 'URL/v3', "
	for name, c := range map[string]struct {
		// cloud and secure are the inside of an entry. With neither, no cloud is named.
		cloud, secure, env string
		want, login, fails string
	}{
		"no authentication": {cloud: "auth_type: none, baremetal_endpoint_override: 'URL', cacert: ca.pem", want: "/v1/nodes 1.27"},
		"a versioned URL":   {cloud: "endpoint: 'URL/v1/', verify: false", want: "/v1/nodes 1.27"},
		"as a template writes it": {
			cloud: `auth_type: http_basic, endpoint: 'URL', verify: "False", username: me, password: s3cr3t`, want: "/v1/nodes me s3cr3t 1.27",
		},
		"basic, with secure.yaml": {
			cloud: basic + "auth: {endpoint: 'URL', username: me}", secure: "auth: {password: s3cr3t}", want: "/v1/nodes me s3cr3t 1.27",
		},
		"a password that looks like a number": {
			cloud: basic + "endpoint: 'URL', auth: {username: me, password: 0012}", want: "/v1/nodes me 0012 1.27",
		},
		"Keystone": {
			cloud: keystone + "username: me, user_domain_name: people, system_scope: all}", env: "PASSWORD=s3cr3t",
			want: "/metal/v1/nodes token 1.27", login: `"domain":{"name":"people"}.*"password":"s3cr3t".*"scope":{"system":{"all":true}}`,
		},
		"Keystone, with an endpoint": {
			cloud: "baremetal_endpoint_override: 'URL', auth_type: v3applicationcredential, " + keystone +
				"application_credential_id: i, application_credential_secret: s3cr3t}",
			want: "/v1/nodes token 1.27", login: `"application_credential":{"id":"i"`,
		},
		"variables": {env: "AUTH_TYPE=none ENDPOINT=URL INSECURE=true", want: "/v1/nodes 1.27"},
		"variables for basic": {
			env: "AUTH_TYPE=http_basic ENDPOINT=URL CACERT=ca.pem USERNAME=me PASSWORD=s3cr3t", want: "/v1/nodes me s3cr3t 1.27",
		},
		"an openrc file": {
			env:  "AUTH_URL=URL/v3 CACERT=ca.pem USERNAME=me PASSWORD=s3cr3t USER_DOMAIN_NAME=people PROJECT_NAME=p PROJECT_DOMAIN_ID=d",
			want: "/metal/v1/nodes token 1.27", login: `"domain":{"name":"people"}.*"project":{"domain":{"id":"d"},"name":"p"}`,
		},

		"nothing":             {fails: "nothing says where Ironic is"},
		"no endpoint":         {cloud: "auth_type: none", fails: `cloud "lab" of clouds.yaml: a standalone Ironic needs`},
		"no auth_url":         {cloud: "endpoint: 'URL', auth: {username: me}", fails: "auth_type password needs auth_url"},
		"no password":         {cloud: basic + "endpoint: 'URL'", fails: "needs a username and a password"},
		"another auth_type":   {cloud: "auth_type: v3oidcpassword", fails: `"v3oidcpassword" is none of`},
		"another cloud":       {cloud: "auth_type: none", env: "CLOUD=lap", fails: `no cloud "lap"; under "clouds" it has: lab`},
		"no scheme":           {cloud: "endpoint: '127.0.0.1:6385'", fails: "must be a URL"},
		"a password in a URL": {cloud: "endpoint: 'https://me:s3cr3t@127.0.0.1'", fails: "must hold no user or password"},
		"an unknown issuer":   {cloud: "endpoint: 'URL'", fails: "certificate"},
		"a misplaced secret":  {cloud: "auth: s3cr3t", fails: "clouds.yaml: yaml: unmarshal errors:\n  line 1"},
		"an unquoted secret":  {cloud: "auth: {password: *s3cr3t }", fails: "unknown anchor"},
		"a wrong login": {
			cloud: basic + "endpoint: 'URL', auth: {username: you, password: s3cr3t}", fails: "status 401: Incorrect username or password",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, server := NewWithT(t), startOpenStack(t)
			for file, entry := range map[string]string{"clouds.yaml": c.cloud, "secure.yaml": c.secure} {
				text := "clouds: {lab: {" + strings.ReplaceAll(entry, "URL", server.URL) + "}}"
				g.Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())
			}
			if c.cloud != "" {
				t.Setenv("OS_CLOUD", "lab")
			}
			for variable := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv("OS_"+name, strings.ReplaceAll(value, "URL", server.URL))
			}
			_, err := Connect(t.Context(), os.Getenv("OS_CLOUD"))
			if c.fails != "" {
				g.Expect(err).To(MatchError(And(ContainSubstring(c.fails), Not(ContainSubstring(secret)))))
				return
			}
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(server.credentials).To(Equal(c.want))
			g.Expect(server.login).To(MatchRegexp(c.login))
		})
	}
}

// startOpenStack also moves the test to a folder that has the certificate, and hides the user's own clouds.
func startOpenStack(t *testing.T) *openStack {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OS_") {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	t.Chdir(dir)
	server := &openStack{}
	server.Server = httptest.NewUnstartedServer(server)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, "ca.pem"), certificate, 0o600)).To(Succeed())
	return server
}
