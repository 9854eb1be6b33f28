package lab

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestAnInstancesOwnFlagsDecideWhetherItIsElected(t *testing.T) {
	for _, c := range []struct {
		replicas int
		args     string
		elected  bool
	}{
		{1, "", false},
		{2, "", true},
		{1, "--leader-elect", true},
		{1, "-leader-elect=true", true},
		{1, "--leader-elect-lease-duration=5m", false},
		{2, "--leader-elect=false", false},
	} {
		NewWithT(t).Expect(isElected(&scenario.Instance{Replicas: c.replicas, Args: strings.Fields(c.args)})).To(Equal(c.elected), "%+v", c)
	}
}
