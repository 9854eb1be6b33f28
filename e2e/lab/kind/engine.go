package kind

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// engine is the name of a container engine's command.
type engine string

const (
	docker engine = "docker"
	podman engine = "podman"
)

// engineVariable is kind's own way to choose an engine.
const engineVariable = "KIND_EXPERIMENTAL_PROVIDER"

// ErrNoEngine means that no container engine answers.
var ErrNoEngine = errors.New("the kind backend needs Docker or Podman")

// findEngines returns the engines that answer, the preferred first.
func findEngines(ctx context.Context) ([]engine, error) {
	candidates := []engine{docker, podman}
	if chosen := engine(os.Getenv(engineVariable)); chosen == docker || chosen == podman {
		candidates = []engine{chosen}
	} else if chosen != "" {
		return nil, fmt.Errorf("%s is %q, but must be docker or podman", engineVariable, chosen)
	}
	var found []engine
	var reasons []string
	for _, candidate := range candidates {
		if _, err := exec.LookPath(string(candidate)); err != nil {
			reasons = append(reasons, fmt.Sprintf("%s is not on PATH", candidate))
		} else if version, err := candidate.run(ctx, "version"); err != nil {
			reasons = append(reasons, err.Error())
		} else if candidate == docker && strings.Contains(version, "Podman Engine") {
			reasons = append(reasons, "docker is Podman under another name")
		} else {
			found = append(found, candidate)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrNoEngine, strings.Join(reasons, "; "))
	}
	return found, nil
}

// command has a process group of its own, so that Ctrl-C reaches the lab alone, which then stops things in order.
func (e engine) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, string(e), args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

func (e engine) run(ctx context.Context, args ...string) (string, error) {
	return e.runWith(ctx, func(*exec.Cmd) {}, args...)
}

// feed gives a command an archive as its input, and a folder for temporary files: `podman cp` leaves a copy of its input there.
func (e engine) feed(ctx context.Context, archive []byte, tempDir string, args ...string) error {
	_, err := e.runWith(ctx, func(command *exec.Cmd) {
		command.Stdin, command.Env = bytes.NewReader(archive), append(os.Environ(), "TMPDIR="+tempDir)
	}, args...)
	return err
}

// runWith lets a command that has begun finish: an engine that is killed halfway leaves things that it cannot list.
func (e engine) runWith(ctx context.Context, prepare func(*exec.Cmd), args ...string) (string, error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	bounded, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	var complaints bytes.Buffer
	command := e.command(bounded, args...)
	command.Stderr = &complaints
	prepare(command)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", e, strings.Join(args, " "), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return string(output), nil
}

// list runs a command that prints one word for each item.
func (e engine) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := e.run(ctx, args...)
	return strings.Fields(output), err
}

func (e engine) hasImage(ctx context.Context, image string) bool {
	_, err := e.run(ctx, "image", "inspect", image)
	return err == nil
}

// engineNetwork is a network as either engine describes it.
type engineNetwork struct {
	Name   string
	Labels map[string]string
	// Docker fills in IPAM, and Podman Subnets.
	IPAM struct {
		Config []struct{ Subnet netip.Prefix }
	}
	Subnets []struct{ Subnet netip.Prefix }
}

func (e engine) networks(ctx context.Context) ([]engineNetwork, error) {
	names, err := e.list(ctx, "network", "ls", "--quiet")
	if err != nil || len(names) == 0 {
		return nil, err
	}
	described, err := e.run(ctx, append([]string{"network", "inspect"}, names...)...)
	if err != nil {
		return nil, err
	}
	var networks []engineNetwork
	if err := json.Unmarshal([]byte(described), &networks); err != nil {
		return nil, fmt.Errorf("reading the networks of %s: %w", e, err)
	}
	return networks, nil
}
