package e2e

import (
	"encoding/base64"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/check"
	"github.com/bmclab-dev/bmclab/e2e/report"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// redact removes the fleet's passwords from a result, since the program under test may print anything.
func redact(result *report.Result, bmcs map[string]scenario.BMCValues) {
	var pairs []string
	for _, bmc := range bmcs {
		encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
		for _, secret := range []string{bmc.Password, encode(bmc.Password), encode(bmc.Username + ":" + bmc.Password)} {
			pairs = append(pairs, secret, "[redacted]")
		}
	}
	replacer := strings.NewReplacer(pairs...)
	for i := range result.Steps {
		result.Steps[i].Message = replacer.Replace(result.Steps[i].Message)
	}
	for _, findings := range [][]check.Finding{result.Violations, result.Doubts} {
		for i := range findings {
			findings[i].Message = replacer.Replace(findings[i].Message)
		}
	}
	for sender, output := range result.Logs {
		result.Logs[sender] = replacer.Replace(output)
	}
}
