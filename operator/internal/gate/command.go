package gate

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// commandPatience is how long a command may outlast SIGTERM, or its children keep its output open.
const commandPatience = 5 * time.Second

// RebootCommand is an [Owner] that is a line for sh. The line is the same for every host,
// whose name is its $1, so that no name is ever read as shell code.
type RebootCommand string

// Find implements [Owner].
func (c RebootCommand) Find(_ context.Context, host Host, say func(string)) (Node, error) {
	return commandNode{line: string(c), host: host, say: say}, nil
}

type commandNode struct {
	stateless
	line string
	host Host
	say  func(string)
}

// Boot implements [Node].
func (n commandNode) Boot(ctx context.Context) error {
	var address string
	if names, _ := n.host.addresses(); len(names) > 0 {
		address = names[0]
	}
	command := exec.CommandContext(ctx, "sh", "-c", n.line, "reboot-command", n.host.Name)
	command.Env = append(os.Environ(), "METAL_HOST="+n.host.Name, "METAL_BMC_ADDRESS="+address,
		"METAL_SYSTEM_UUID="+n.host.Status.SystemUUID)
	// In a group of its own, so that its children end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	command.WaitDelay = commandPatience

	output, input := io.Pipe()
	command.Stdout, command.Stderr = input, input
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			n.say("> " + lines.Text())
		}
		_, _ = io.Copy(io.Discard, output) // what follows a line that is too long to show
	}()
	err := command.Run()
	input.Close()
	<-relayed
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("the reboot command failed: %w", err)
	}
	return nil
}
