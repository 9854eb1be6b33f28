// Package macdb reads the MAC database, which says what a device is from the start of its MAC address.
package macdb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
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

// Read reads a database. An unknown key is an error.
func Read(path string) (Database, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Database{}, fmt.Errorf("the MAC database: %w", err)
	}
	var database Database
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&database); err != nil && !errors.Is(err, io.EOF) {
		if before, _, found := bytes.Cut(text, []byte("\n\t")); found {
			return Database{}, fmt.Errorf("%s:%d: the line is indented with a tab; YAML allows only spaces", path, bytes.Count(before, []byte("\n"))+2)
		}
		return Database{}, fmt.Errorf("%s: %w", path, err)
	}
	for i, device := range database.Devices {
		if device.isBMC() && (device.Prefix == "" || len(device.Credentials) == 0) {
			return Database{}, fmt.Errorf("%s: item %d of macPrefixes needs a macPrefix and defaultCredentials", path, i+1)
		}
	}
	return database, nil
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
