package local

import (
	"fmt"
	"net"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/internal/supervise"
)

func TestAConnectionIsNamedByTheTreeThatOwnsIt(t *testing.T) {
	g := NewWithT(t)
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	g.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	workspace, err := supervise.NewWorkspace()
	g.Expect(err).NotTo(HaveOccurred())
	defer workspace.Close()

	var known senders
	accept := func() (sender string, owner int) {
		conn, err := listener.AcceptTCP()
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { conn.Close() })
		server, client := conn.LocalAddr().(*net.TCPAddr).AddrPort(), conn.RemoteAddr().(*net.TCPAddr).AddrPort()
		return known.identify(server, client), ownerByListing(append(supervise.Descendants(os.Getpid()), os.Getpid()), client, server)
	}
	for _, name := range []string{"a/0", "b/0"} {
		script := fmt.Sprintf("(exec 3<>/dev/tcp/127.0.0.1/%d; read -r <&3) & wait", listener.Addr().(*net.TCPAddr).Port)
		process, err := known.start(name, func() (*supervise.Process, error) {
			return workspace.Start(supervise.Command{Path: "/bin/bash", Args: []string{"-c", script}})
		})
		g.Expect(err).NotTo(HaveOccurred())
		sender, owner := accept()
		g.Expect(sender).To(Equal(name))
		g.Expect(process.Tree()).To(ContainElement(owner), "the portable way must agree")
	}

	stranger, err := net.Dial("tcp4", listener.Addr().String())
	g.Expect(err).NotTo(HaveOccurred())
	defer stranger.Close()
	sender, owner := accept()
	g.Expect(sender).To(BeEmpty())
	g.Expect(owner).To(Equal(os.Getpid()))
}
