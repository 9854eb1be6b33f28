package bmc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"golang.org/x/crypto/ssh"
)

// RestartOverSSH restarts a BMC whose Redfish service no longer works. It gives up when the context ends.
// The time is as for [Restarter.Restart].
func (r Restarter) RestartOverSSH(ctx context.Context, port int32, manufacturer string) (sent time.Time, err error) {
	command := vendorNamed(manufacturer).restartCommand
	switch {
	case command == "":
		return sent, refusalf("no SSH command is known that restarts a BMC made by %q", manufacturer)
	case r.conn.hostKeys == nil:
		return sent, refusalf("the BMC's SSH key cannot be checked without --bmc-ssh-known-hosts")
	}
	defer BeginWait(ctx)()
	session, err := r.conn.openSSH(ctx, port)
	if err != nil {
		return sent, refusalf("SSH: %.300s", redact(r.conn.target.Password, err.Error()))
	}
	if err := r.guard.Allow(ctx); err != nil {
		return sent, err
	}
	r.guard.logWrite(ctx, r.conn.target.Host, "SSH", command)
	sent = time.Now()
	err = session.Run(command)
	if exit, failed := errors.AsType[*ssh.ExitError](err); failed {
		return sent, refusalf("SSH: %s ended with status %d", command, exit.ExitStatus())
	}
	// A BMC that restarts hangs up without a status.
	if _, hungUp := errors.AsType[*ssh.ExitMissingError](err); err != nil && !hungUp || ctx.Err() != nil {
		return sent, &Error{Message: fmt.Sprintf("SSH: no answer to %s", command)}
	}
	return sent, nil
}

// openSSH returns a session that closes with the context.
func (c *Conn) openSSH(ctx context.Context, port int32) (*ssh.Session, error) {
	host, _, _ := net.SplitHostPort(c.target.Host)
	address := net.JoinHostPort(host, strconv.Itoa(int(port)))
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { socket.Close() })
	answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
		return convert(questions, func(string) string { return c.target.Password }), nil
	}
	connection, channels, requests, err := ssh.NewClientConn(socket, address, &ssh.ClientConfig{
		User: c.target.Username, Auth: []ssh.AuthMethod{ssh.Password(c.target.Password), ssh.KeyboardInteractive(answer)}, HostKeyCallback: c.hostKeys,
	})
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(connection, channels, requests).NewSession()
}
