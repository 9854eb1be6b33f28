// Package macdb reads the MAC database, which says what a device is from the start of its MAC address.
package macdb

import (
	"errors"
	"fmt"
	"io"
	"os"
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
	Port         int32  `yaml:"port"`
	Credentials  []struct {
		Username string `yaml:"username"`
		Password string `yaml:"password"`
	} `yaml:"defaultCredentials"`
	Console struct {
		Type string `yaml:"type"`
		Port int32  `yaml:"port"`
	} `yaml:"console"`
}

const bmcType = "bmc"

// Read reads a database. An unknown key is an error.
func Read(path string) (Database, error) {
	file, err := os.Open(path)
	if err != nil {
		return Database{}, fmt.Errorf("the MAC database: %w", err)
	}
	defer file.Close()
	var database Database
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(&database); err != nil && !errors.Is(err, io.EOF) {
		return Database{}, fmt.Errorf("%s: %w", path, err)
	}
	for i, device := range database.Devices {
		if device.Type == bmcType && (device.Prefix == "" || len(device.Credentials) == 0) {
			return Database{}, fmt.Errorf("%s: item %d of macPrefixes needs a macPrefix and defaultCredentials", path, i+1)
		}
	}
	return database, nil
}

// FindBMC returns the kind of BMC that a MAC address belongs to. Case and separators do not matter.
func (d Database) FindBMC(mac string) (Device, bool) {
	for _, device := range d.Devices {
		if device.Type == bmcType && strings.HasPrefix(Normalize(mac), Normalize(device.Prefix)) {
			return device, true
		}
	}
	return Device{}, false
}

var separators = strings.NewReplacer(":", "", "-", "", ".", "")

// Normalize spells a MAC address, or the start of one, in one way.
func Normalize(mac string) string { return strings.ToLower(separators.Replace(mac)) }
