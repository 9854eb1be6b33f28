package bmc

import (
	"net"
	"net/url"
	"os"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAResetReadsTheSameWhateverItMet(t *testing.T) {
	conn := newConn(Target{Scheme: "https", Host: "bmc:443"}, Options{}, nil)
	for call, cause := range map[string]error{"connect": syscall.ECONNRESET, "read": syscall.ECONNRESET, "write": syscall.EPIPE} {
		err := &url.Error{Op: "Get", Err: &net.OpError{Op: call, Err: os.NewSyscallError(call, cause)}}
		NewWithT(t).Expect(conn.classify(err)).To(MatchError("no usable answer from https://bmc:443: connection reset by peer"))
	}
}
