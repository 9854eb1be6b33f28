package test

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// console is the SSH service of a Dell BMC whose web server can be wedged.
type console struct {
	address                  *net.TCPAddr
	key                      ssh.Signer
	visits, logins, restarts atomic.Int32
	restart                  func()
}

func (r *rig) newKey() ssh.Signer {
	_, private, err := ed25519.GenerateKey(nil)
	r.Expect(err).NotTo(HaveOccurred())
	key, err := ssh.NewSignerFromKey(private)
	r.Expect(err).NotTo(HaveOccurred())
	return key
}

func (r *rig) newConsole(bmc string) *console {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { listener.Close() })
	c := &console{address: listener.Addr().(*net.TCPAddr), key: r.newKey(), restart: func() {
		r.fleet.BMC(bmc).ResetManager()
		r.Expect(r.fleet.Faults().Clear(bmc)).To(Succeed())
	}}
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			go c.serve(socket)
		}
	}()
	return c
}

func (c *console) serve(socket net.Conn) {
	defer socket.Close()
	c.visits.Add(1)
	config := &ssh.ServerConfig{PasswordCallback: func(user ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
		if c.logins.Add(1); user.User() != redfishsim.DefaultUsername || string(password) != redfishsim.DefaultPassword {
			return nil, errors.New("wrong login")
		}
		return nil, nil
	}}
	config.AddHostKey(c.key)
	_, channels, _, err := ssh.NewServerConn(socket, config)
	if err != nil {
		return
	}
	if opening, ok := <-channels; ok {
		_, requests, _ := opening.Accept()
		var exec struct{ Command string }
		if request := <-requests; request != nil && ssh.Unmarshal(request.Payload, &exec) == nil && exec.Command == "racadm racreset" {
			c.restarts.Add(1)
			c.restart()
			_ = request.Reply(true, nil)
		}
	}
}

func TestAWedgedBMCIsRestartedOverSSH(t *testing.T) {
	r := newRig(t)
	managed, unmanaged, impostor := r.id+"-managed", r.id+"-unmanaged", r.id+"-impostor"
	consoles := map[string]*console{managed: r.newConsole(managed), unmanaged: r.newConsole(unmanaged), impostor: r.newConsole(impostor)}
	var known string
	for name, c := range consoles {
		key := c.key
		if name == impostor {
			key = r.newKey()
		}
		known += knownhosts.Line([]string{c.address.String()}, key.PublicKey()) + "\n"
	}
	r.start("--bmc-ssh-known-hosts="+r.file("known_hosts", []byte(known)), "--bmc-failure-reset-delay=1s", "--server-resync-interval=200ms", "--resource-polling-interval=100ms")
	r.create("UnmanagedServer", unmanaged, "spec: {bmcRef: {name: %s}}", unmanaged)
	for _, name := range []string{unmanaged, managed, impostor} {
		r.enrol(redfishsim.Spec{Name: name, Profile: "dell"}, fmt.Sprintf("consoleProtocol: {name: SSH, port: %d}", consoles[name].address.Port))
		r.await("BMC", name, "Connected")
		r.Expect(r.fleet.Faults().Add(fault.Rule{Name: name, Request: journal.Filter{BMCs: []string{name}}, Effect: fault.Effect{Status: 504}})).To(Succeed())
	}

	r.Eventually(r.condition("BMC", managed, "Reset")).Should(HavePrefix("ResetComplete"))
	r.await("BMC", managed, "Connected")
	r.Eventually(r.condition("BMC", impostor, "Reset")).Should(MatchRegexp("^Refused: .*key mismatch"))
	refusedAt := len(r.requests(impostor, journal.Read))
	r.Eventually(func() int { return len(r.requests(impostor, journal.Read)) }).Should(BeNumerically(">", refusedAt+15), "the delay passes again")
	r.Expect(consoles[impostor].visits.Load()).To(BeEquivalentTo(1), "one outage gets one attempt")
	r.Expect(consoles[impostor].logins.Load()).To(BeZero())
	r.Expect(r.condition("BMC", unmanaged, "Reset")()).To(BeEmpty())

	r.patch("BMC", unmanaged, `{"metadata": {"annotations": {"metal.ironcore.dev/operation": "force-ssh-reset-bmc"}}}`)
	r.await("BMC", unmanaged, "Connected")
	r.Expect([]int32{consoles[managed].restarts.Load(), consoles[unmanaged].restarts.Load()}).To(HaveEach(BeEquivalentTo(1)))
}
