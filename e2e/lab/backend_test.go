package lab

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

func TestTheLastFlagDecidesTheRenewDeadline(t *testing.T) {
	for _, c := range []struct {
		replicas     int
		common, args string
		deadline     time.Duration
	}{
		{1, "", "--leader-elect", 0},
		{2, "", "", 4 * time.Second},
		{2, "--leader-elect-renew-deadline=3s", "", 3 * time.Second},
		{2, "--leader-elect-renew-deadline=3s", "-leader-elect-renew-deadline 2s", 2 * time.Second},
	} {
		l := &Lab{options: Options{OperatorArgs: new(strings.Fields(c.common))}}
		args := l.argsOf(&scenario.Instance{Replicas: c.replicas, Args: strings.Fields(c.args)})
		NewWithT(t).Expect(flagValue(args, "leader-elect-renew-deadline", time.ParseDuration)).To(Equal(c.deadline), "%+v", c)
	}
}
