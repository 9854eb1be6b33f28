package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"go.yaml.in/yaml/v3"
)

// cloud is an entry of clouds.yaml. Gophercloud reads neither its endpoint nor its auth_type,
// and from the environment not even the domains of a usual openrc file.
type cloud struct {
	// source says where it comes from, for errors.
	source string
	known  clouds.Cloud
	extra  struct {
		Override string `yaml:"baremetal_endpoint_override"`
		Endpoint string `yaml:"endpoint"`
		Insecure bool   `yaml:"insecure"`
		// Username and Password may also stand beside auth.
		Username string `yaml:"username"`
		Password string `yaml:"password"`
		Auth     struct {
			Endpoint string `yaml:"endpoint"`
		} `yaml:"auth"`
	}
}

// loadCloud returns the named entry of clouds.yaml or, if there is no name, what the OS_* variables say.
func loadCloud(name string) (*cloud, error) {
	if name == "" {
		return cloudFromEnvironment()
	}
	folders := cloudFolders()
	file := cmp.Or(os.Getenv("OS_CLIENT_CONFIG_FILE"), findFile("clouds", folders))
	if file == "" {
		return nil, fmt.Errorf("cloud %q: there is no clouds.yaml in %s", name, strings.Join(folders, ", "))
	}
	c := &cloud{source: fmt.Sprintf("cloud %q of %s", name, file)}
	names, err := c.overlay(file, name)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(names, name) {
		return nil, fmt.Errorf("%s has no cloud %q; under \"clouds\" it has: %s", file, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	secure := findFile("secure", append([]string{filepath.Dir(file)}, folders...))
	if secure = cmp.Or(os.Getenv("OS_CLIENT_SECURE_FILE"), secure); secure != "" {
		if _, err := c.overlay(secure, name); err != nil {
			return nil, err
		}
	}
	c.known.AuthInfo = cmp.Or(c.known.AuthInfo, &clouds.AuthInfo{})
	c.known.AuthInfo.Username = cmp.Or(c.known.AuthInfo.Username, c.extra.Username)
	c.known.AuthInfo.Password = cmp.Or(c.known.AuthInfo.Password, c.extra.Password, os.Getenv("OS_PASSWORD"))
	return c, nil
}

func cloudFolders() []string {
	home, _ := os.UserHomeDir() // without one, there is just nothing to find there
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return []string{".", filepath.Join(config, "openstack"), "/etc/openstack"}
}

func findFile(stem string, folders []string) string {
	for _, folder := range folders {
		for _, suffix := range []string{".yaml", ".yml", ".json"} {
			file := filepath.Join(folder, stem+suffix)
			if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
				return file
			}
		}
	}
	return ""
}

// quotedValue finds what the YAML library repeats of a file, which may be a password.
var quotedValue = regexp.MustCompile("(?s) `.*`| '.{2,}'")

// overlay sets what a file says of the named cloud, and returns the names of all its clouds.
func (c *cloud) overlay(file, name string) ([]string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var document struct {
		Clouds map[string]yaml.Node `yaml:"clouds"`
	}
	var hint string
	if err = yaml.Unmarshal(text, &document); err != nil {
		hint = " (look for tabs, no-break spaces, text around the YAML, and passwords that need quotes)"
	}
	if entry, found := document.Clouds[name]; found && err == nil {
		unquoteSwitches(&entry)
		err = cmp.Or(entry.Decode(&c.known), entry.Decode(&c.extra))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s%s", file, quotedValue.ReplaceAllString(err.Error(), ""), hint)
	}
	return slices.Sorted(maps.Keys(document.Clouds)), nil
}

// unquoteSwitches lets verify: "False" pass, as templates write it and as OpenStack's own client takes it.
func unquoteSwitches(entry *yaml.Node) {
	for pair := range slices.Chunk(entry.Content, 2) {
		if key := pair[0].Value; entry.Kind == yaml.MappingNode && (key == "verify" || key == "insecure") {
			pair[1].Tag, pair[1].Style = "", 0
		}
	}
}

func cloudFromEnvironment() (*cloud, error) {
	env := func(name string) string { return os.Getenv("OS_" + name) }
	c := &cloud{source: "the OS_* variables", known: clouds.Cloud{
		AuthType: clouds.AuthType(env("AUTH_TYPE")),
		AuthInfo: &clouds.AuthInfo{
			AuthURL: env("AUTH_URL"), Token: env("TOKEN"),
			Username: env("USERNAME"), UserID: env("USER_ID"), Password: env("PASSWORD"),
			UserDomainName: env("USER_DOMAIN_NAME"), UserDomainID: env("USER_DOMAIN_ID"),
			ProjectName:       cmp.Or(env("PROJECT_NAME"), env("TENANT_NAME")),
			ProjectID:         cmp.Or(env("PROJECT_ID"), env("TENANT_ID")),
			ProjectDomainName: env("PROJECT_DOMAIN_NAME"), ProjectDomainID: env("PROJECT_DOMAIN_ID"),
			DomainName: env("DOMAIN_NAME"), DomainID: env("DOMAIN_ID"), DefaultDomain: env("DEFAULT_DOMAIN"),
			SystemScope: env("SYSTEM_SCOPE"), TrustID: env("TRUST_ID"),
			ApplicationCredentialID:     env("APPLICATION_CREDENTIAL_ID"),
			ApplicationCredentialName:   env("APPLICATION_CREDENTIAL_NAME"),
			ApplicationCredentialSecret: env("APPLICATION_CREDENTIAL_SECRET"),
		},
	}}
	c.extra.Override, c.extra.Endpoint = env("BAREMETAL_ENDPOINT_OVERRIDE"), env("ENDPOINT")
	var err error
	if c.extra.Insecure, err = strconv.ParseBool(cmp.Or(env("INSECURE"), "false")); err != nil {
		return nil, fmt.Errorf("OS_INSECURE must be true or false, not %q", env("INSECURE"))
	}
	if c.endpoint() == "" && c.known.AuthInfo.AuthURL == "" {
		return nil, errors.New("nothing says where Ironic is: set --os-cloud or OS_CLOUD, OS_AUTH_URL for Keystone, " +
			"or OS_ENDPOINT for a standalone Ironic")
	}
	return c, nil
}

// endpoint returns Ironic's URL, or nothing if Keystone's catalog has it.
func (c *cloud) endpoint() string {
	return cmp.Or(c.extra.Override, c.extra.Auth.Endpoint, c.extra.Endpoint)
}
