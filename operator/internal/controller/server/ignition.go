package server

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"text/template"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

//go:embed ignition.yaml
var ignitionText string

var (
	ignitionTemplate = template.Must(template.New("ignition").Parse(ignitionText))
	// The UUID comes from the BMC and ends up on a command line.
	plainUUID = regexp.MustCompile(`^[0-9A-Za-z-]+$`)
)

func renderIgnition(options Options, uuid string) ([]byte, error) {
	if !plainUUID.MatchString(uuid) {
		return nil, &access.Obstacle{Reason: v1alpha1.ReasonUnknownSystem, Message: fmt.Sprintf("systemUUID %q is not a UUID", uuid)}
	}
	var ignition bytes.Buffer
	err := ignitionTemplate.Execute(&ignition, struct{ Image, Flags string }{
		Image: options.ProbeImage,
		Flags: "--registry-url=" + options.RegistryURL + " --server-uuid=" + uuid,
	})
	return ignition.Bytes(), err
}
