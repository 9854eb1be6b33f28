package gate

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

func runCommand(ctx context.Context, line, name string, say func(string)) error {
	host := Host{UnmanagedServer: &v1alpha1.UnmanagedServer{}}
	host.Name, host.Spec.BMC = name, &v1alpha1.BMCAccess{Address: "$(echo address)"}
	node, err := RebootCommand(line).Find(ctx, host, say)
	if err != nil {
		return err
	}
	return node.Boot(ctx)
}

func TestARebootCommandGetsItsHostAsText(t *testing.T) {
	g := NewWithT(t)
	var said []string
	err := runCommand(t.Context(), `echo "$1"; echo "$METAL_HOST $METAL_BMC_ADDRESS" >&2; exit 3`, "a; echo b",
		func(line string) { said = append(said, line) })
	g.Expect(err).To(MatchError("the reboot command failed: exit status 3"))
	g.Expect(said).To(Equal([]string{"> a; echo b", "> a; echo b $(echo address)"}))
}

func TestAnInterruptionReachesTheCommandsChildren(t *testing.T) {
	g := NewWithT(t)
	ctx, interrupt := context.WithCancel(t.Context())
	var said []string
	err := runCommand(ctx, `(trap 'echo ended; exit' TERM; echo began; while :; do sleep 0.1; done) & wait`, "a",
		func(line string) { said = append(said, line); interrupt() })
	g.Expect(err).To(HaveOccurred())
	g.Expect(said).To(ContainElement("> ended"))
}
