package redfishsim

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// The defaults of a [Spec].
const (
	DefaultUsername = "admin"
	DefaultPassword = "password"
	DefaultAddr     = "127.0.0.1:0"
)

// MaxSystems bounds the systems behind one BMC.
const MaxSystems = 32

// Spec describes one BMC.
type Spec struct {
	// Name is unique in its fleet. With the fleet's seed, it decides the BMC's
	// serial numbers, UUIDs and MAC addresses.
	Name string `yaml:"name"`
	// Profile is the name of a built-in profile, or the path of a YAML file.
	// The default is generic.
	Profile string `yaml:"profile,omitempty"`
	// ProfileText, if set, is the content of the file that Profile names, which is then not read.
	ProfileText string `yaml:"-"`
	// Mockup is a capture of a real machine, as a folder or a .tar.gz. It supplies
	// the resources, and Profile only the behaviour.
	Mockup string `yaml:"mockup,omitempty"`
	// Add names what to add to Mockup where it lacks it: uuid, boot, powerState,
	// settings, events or tasks. [Spec.Changes] lists the result.
	Add []string `yaml:"add,omitempty"`
	// Systems is the number of hosts; zero means one.
	Systems int `yaml:"systems,omitempty"`
	// Power is On or, by default, Off.
	Power           machine.Power `yaml:"power,omitempty"`
	BIOSVersion     string        `yaml:"biosVersion,omitempty"`
	FirmwareVersion string        `yaml:"firmwareVersion,omitempty"`
	// BIOS sets attributes. Each text is converted to the registry's type.
	BIOS   map[string]string `yaml:"bios,omitempty"`
	Quirks []string          `yaml:"quirks,omitempty"`
	// Username and Password are the administrator's: admin and password by default.
	Username string `yaml:"username,omitempty"`
	Password string `yaml:"password,omitempty"`
	// Addr is the IP address and port to listen on: by default a free port on loopback.
	Addr string `yaml:"listen,omitempty"`
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,252}$`)

// Validate reports what [Start] would refuse about s, without listening.
func (s Spec) Validate() error { return new(Checker).Validate(s) }

// Serves reports whether the BMC would have a resource at a path, in which * stands for anything. An invalid spec has none.
func (s Spec) Serves(pattern string) bool { return new(Checker).Serves(s, pattern) }

// checkFields finds the problems that need no model.
func (s Spec) checkFields() error {
	var problems []error
	if !namePattern.MatchString(s.Name) {
		problems = append(problems, problemf("name", "name %q must be 1 to 253 letters, digits, dots, dashes and underscores, and begin with a letter or digit", s.Name))
	}
	if s.Systems < 0 || s.Systems > MaxSystems {
		problems = append(problems, problemf("systems", "systems is %d; it must be from 1 to %d", s.Systems, MaxSystems))
	}
	if s.Power != "" && s.Power != machine.On && s.Power != machine.Off {
		problems = append(problems, problemf("power", "unknown power %q: choose from On, Off", s.Power))
	}
	if s.Username != "" && !service.ValidUserName(s.Username) {
		problems = append(problems, problemf("username", "username %q must be 1 to 64 letters, digits or any of _ . @ -", s.Username))
	}
	if s.Mockup != "" && s.Systems > 1 {
		problems = append(problems, problemf("systems", "a mockup has the systems that it was captured with; leave systems out"))
	}
	for _, name := range s.Add {
		if !slices.Contains(service.Additions(), name) {
			problems = append(problems, problemf("add", "%s", yamlfile.Unknown("addition", name, service.Additions())))
		}
	}
	if len(s.Add) > 0 && s.Mockup == "" {
		problems = append(problems, problemf("add", "add is for what a capture lacks; give mockup, or leave add out"))
	}
	if _, err := ParseAddr(cmp.Or(s.Addr, DefaultAddr)); err != nil {
		problems = append(problems, &specError{"listen", err})
	}
	return errors.Join(problems...)
}

// specError is a problem with one key of a spec, so that a file can give its line.
type specError struct {
	key string
	err error
}

func (e *specError) Error() string { return e.err.Error() }

func (e *specError) Unwrap() error { return e.err }

func problemf(key, format string, args ...any) error {
	return &specError{key, fmt.Errorf(format, args...)}
}

func keyOf(err error) string {
	if problem, ok := errors.AsType[*specError](err); ok {
		return problem.key
	}
	return ""
}

func (s Spec) config() service.Config {
	return service.Config{
		Name: s.Name, Username: cmp.Or(s.Username, DefaultUsername), Password: cmp.Or(s.Password, DefaultPassword),
		Power: s.Power, BIOSVersion: s.BIOSVersion, FirmwareVersion: s.FirmwareVersion, BIOS: s.BIOS,
	}
}

// ParseAddr reads an address to listen on. Its host is an IP address, localhost,
// or empty for every IPv4 interface.
func ParseAddr(addr string) (netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(addr)
	switch host {
	case "localhost":
		host = "127.0.0.1"
	case "":
		host = "0.0.0.0"
	}
	ip, ipErr := netip.ParseAddr(host)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if errors.Join(err, ipErr, portErr) != nil {
		return netip.AddrPort{}, fmt.Errorf("address %q must be an IP address and a port, such as 127.0.0.1:8000", addr)
	}
	return netip.AddrPortFrom(ip.Unmap(), uint16(port)), nil
}
