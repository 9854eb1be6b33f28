// Package macdb reads the MAC database, which says what a device is from the start of its MAC address.
package macdb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Database is a list of devices, of which the first that fits counts.
type Database struct {
	Devices []Device `yaml:"macPrefixes"`
}

// Device is one kind of device.
type Device struct {
	// Prefix is the text as written, so an unquoted 0023 keeps its zeros.
	Prefix       string `yaml:"macPrefix"`
	Manufacturer string `yaml:"manufacturer"`
	Type         string `yaml:"type"`
	Protocol     string `yaml:"protocol"`
	Scheme       string `yaml:"protocolScheme"`
	Port         Port   `yaml:"port"`
	Credentials  []struct {
		Username string `yaml:"username"`
		Password string `yaml:"password"`
	} `yaml:"defaultCredentials"`
	Console struct {
		Type string `yaml:"type"`
		Port Port   `yaml:"port"`
	} `yaml:"console"`
}

// Port is a number, with or without quotes.
type Port int32

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Port) UnmarshalYAML(node *yaml.Node) error {
	number, err := strconv.ParseUint(node.Value, 10, 16)
	if err != nil {
		return fmt.Errorf("line %d: %q is not a port", node.Line, node.Value)
	}
	*p = Port(number)
	return nil
}

func (d Device) isBMC() bool { return strings.EqualFold(d.Type, "bmc") }

// maxBytes is the size past which a file is refused. The YAML library bounds nesting and aliases.
const maxBytes = 4 << 20

// Read reads a database, whose documents count as one list. An unknown key is an error.
func Read(path string) (Database, error) {
	file, err := os.Open(path)
	if err != nil {
		return Database{}, fmt.Errorf("the MAC database: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return Database{}, fmt.Errorf("the MAC database: %w", err)
	}
	if len(text) > maxBytes {
		return Database{}, fmt.Errorf("%s:1: the file is larger than the limit of %d MiB", path, maxBytes>>20)
	}
	var database Database
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	for {
		var document Database
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Database{}, explain(path, text, err)
		}
		database.Devices = append(database.Devices, document.Devices...)
	}
	for i, device := range database.Devices {
		if device.isBMC() && (device.Prefix == "" || len(device.Credentials) == 0) {
			return Database{}, fmt.Errorf("%s: item %d of macPrefixes needs a macPrefix and defaultCredentials", path, i+1)
		}
	}
	return database, nil
}

var (
	linePrefix   = regexp.MustCompile(`(?m)^(?:yaml: (?:unmarshal errors:\n)?)? *line (\d+):`)
	unknownField = regexp.MustCompile(`field (.*) not found in type .*`)
	// commonCauses are those of a syntax error that the library's own words hide.
	commonCauses = []struct {
		pattern *regexp.Regexp
		message string
	}{
		{regexp.MustCompile(`(?m)^ *\t`), "the line is indented with a tab; YAML allows only spaces"},
		{regexp.MustCompile("(?m)^```"), "the line is a Markdown code fence; remove it"},
		{regexp.MustCompile(`(?m)(^ *|:)\x{a0}`), "the line has a no-break space; use an ordinary space"},
	}
)

// explain rewords the YAML library's error as file:line: cause.
func explain(path string, text []byte, err error) error {
	for _, cause := range commonCauses {
		if found := cause.pattern.FindIndex(text); found != nil {
			return fmt.Errorf("%s:%d: %s", path, bytes.Count(text[:found[0]], []byte("\n"))+1, cause.message)
		}
	}
	message := unknownField.ReplaceAllString(err.Error(), `unknown key "$1"; keys are case-sensitive`)
	if !linePrefix.MatchString(message) {
		return fmt.Errorf("%s: %s", path, message)
	}
	return errors.New(linePrefix.ReplaceAllString(message, strings.ReplaceAll(path, "$", "$$")+":$1:"))
}

// FindBMC returns the kind of BMC that a MAC address belongs to. Case and separators do not matter.
func (d Database) FindBMC(mac string) (Device, bool) {
	for _, device := range d.Devices {
		if device.isBMC() && strings.HasPrefix(Normalize(mac), Normalize(device.Prefix)) {
			return device, true
		}
	}
	return Device{}, false
}

var separators = strings.NewReplacer(":", "", "-", "", ".", "")

// Normalize spells a MAC address, or the start of one, in one way.
func Normalize(mac string) string { return strings.ToLower(separators.Replace(mac)) }
