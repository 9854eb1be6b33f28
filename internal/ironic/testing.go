package ironic

import (
	"testing"

	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// Start returns an Ironic that is ready, and stops it when the test ends. A failed test gets its
// warnings and errors.
func Start(t testing.TB) *Ironic {
	t.Helper()
	if err := Missing(); err != nil && IsRequired() {
		t.Fatalf("%s is set, but %v", RequireVariable, err)
	} else if err != nil {
		t.Skip(err)
	}
	port, err := ports.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	var log supervise.Tail
	t.Cleanup(func() {
		port.Close()
		if t.Failed() {
			t.Logf("Ironic's log:\n%s", log.String())
		}
	})
	i, err := Launch(t.Context(), port.Number, &log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := i.Close(); err != nil {
			t.Error(err)
		}
	})
	return i
}
