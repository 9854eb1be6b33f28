package macdb_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/macdb"
)

const database = `macPrefixes:
  - {macPrefix: 0023, type: switch}
  - {macPrefix: 0023, type: bmc, port: 443, defaultCredentials: [{username: root, password: 0123}]}
  - {macPrefix: "B0:7B", type: BMC, port: "8443", defaultCredentials: [{username: a, password: b}]}
`

func read(t *testing.T, text string) (macdb.Database, error) {
	path := filepath.Join(t.TempDir(), "macs.yaml")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return macdb.Read(path)
}

func TestUnquotedNumbersKeepTheirZeros(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{database, strings.Replace(database, `  - {macPrefix: "B0`, "---\nmacPrefixes:\n"+`  - {macPrefix: "B0`, 1), "\ufeff" + strings.ReplaceAll(database, "\n", "\r\n")} {
		devices, err := read(t, text)
		g.Expect(err).NotTo(HaveOccurred())
		for mac, port := range map[string]int{"00:23:00:00:00:01": 443, "b0-7b-25-00-00-01": 8443, "23:00:00:00:00:01": 0} {
			device, known := devices.FindBMC(mac)
			g.Expect(device.Port).To(BeEquivalentTo(port), mac)
			g.Expect(known).To(Equal(port != 0))
		}
		g.Expect(devices.Devices[1].Credentials[0].Password).To(Equal("0123"))
	}
}

func TestProblemsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		database + "\t- {}":                        "macs.yaml:5: the line is indented with a tab",
		database + "  - port:\u00a01":              "macs.yaml:5: the line has a no-break space",
		database + "  - {port: 70000}":             `macs.yaml:5: "70000" is not a port`,
		database + "  - {macprefix: 1}":            `macs.yaml:5: unknown key "macprefix"`,
		database + strings.Repeat("#", 4<<20):      "macs.yaml:1: the file is larger than the limit of 4 MiB",
		database + "  - {macPrefix: 1, type: bmc}": "macs.yaml: item 4 of macPrefixes needs",
	} {
		NewWithT(t).Expect(read(t, text)).Error().To(MatchError(ContainSubstring(want)))
	}
}
