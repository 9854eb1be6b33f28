package bmc_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
)

func TestWhichMachineMatchesAnIdentity(t *testing.T) {
	const a, b, c = "aaaaaaaa-0000-4000-8000-000000000001", "bbbbbbbb-0000-4000-8000-000000000002", "cccccccc-0000-4000-8000-000000000003"
	const zeros, factory = "00000000-0000-0000-0000-000000000000", "03000200-0400-0500-0006-000700080009"
	of := func(manager string, uuids ...string) bmc.Identity {
		var systems []bmc.System
		for _, uuid := range uuids {
			systems = append(systems, bmc.System{UUID: uuid, Bootable: true})
		}
		return bmc.IdentityOf(bmc.Manager{ID: manager}, systems)
	}
	for name, test := range map[string]struct {
		pinned, seen bmc.Identity
		want         bool
	}{
		"any at first contact":                   {of(""), of("m", a), true},
		"the same host behind a new BMC":         {of("m", a), of("n", a), true},
		"one blade of two stays":                 {of("m", a, b), of("m", b, c), true},
		"another host, with the same manager ID": {of("m", a), of("m", b), false},
		"every blade is pulled":                  {of("m", a), of("m"), true},
		"a device with no host":                  {of("m", a), of("n"), false},
		"a device with nothing to go by":         {of("", a), of(""), false},
		"two boards that both report zeros":      {of("m", zeros), of("n", zeros), false},
		"two boards with the factory's UUID":     {of("m", factory), of("n", factory), false},
		"one such board, seen again":             {of("m", factory), of("m", factory), true},
	} {
		NewWithT(t).Expect(test.pinned.Matches(test.seen)).To(Equal(test.want), name)
	}
}
