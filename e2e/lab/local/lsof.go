package local

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// lsofTable finds the owners of sockets with lsof, for systems that have no /proc. It is slow, so one
// listing covers all the processes, and serves every connection that was waiting when it began.
type lsofTable struct {
	program string

	// began, pids and owners describe the latest listing.
	began time.Time
	pids  []int
	// owners is by CLIENT->SERVER, as lsof names a connection.
	owners map[string]int
}

func newLsofTable() (socketTable, error) {
	program, err := exec.LookPath("lsof")
	if err != nil {
		return nil, fmt.Errorf("the lab needs lsof to tell which instance sent a request; put it on PATH (macOS has it in /usr/sbin): %w", err)
	}
	return &lsofTable{program: program}, nil
}

func (t *lsofTable) owner(pids []int, c connection) (int, error) {
	// An older listing would lack the connection, or show an earlier one between the same ports.
	covered := t.began.After(c.accepted) && !slices.ContainsFunc(pids, func(pid int) bool { return !slices.Contains(t.pids, pid) })
	if !covered && len(pids) > 0 {
		if err := t.list(pids); err != nil {
			return 0, err
		}
	}
	if owner := t.owners[lsofName(c.client, c.server)]; slices.Contains(pids, owner) {
		return owner, nil
	}
	return 0, nil
}

func lsofName(client, server netip.AddrPort) string { return client.String() + "->" + server.String() }

func (t *lsofTable) list(pids []int) error {
	var ids []string
	for _, pid := range pids {
		ids = append(ids, strconv.Itoa(pid))
	}
	began := time.Now()
	output, err := exec.Command(t.program, "-w", "-n", "-P", "-Fpn", "-a", "-iTCP", "-p", strings.Join(ids, ",")).Output()
	// lsof exits 1, and says nothing, when one of the processes has no connection or has gone.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.ExitCode() != 1 || len(exit.Stderr) > 0) {
		return fmt.Errorf("%s: %w: %s", t.program, err, bytes.TrimSpace(exit.Stderr))
	} else if err != nil && !ok {
		return err
	}
	t.began, t.pids, t.owners = began, pids, map[string]int{}
	pid := 0
	for _, line := range strings.Fields(string(output)) {
		switch field, value := line[0], line[1:]; field {
		case 'p':
			pid, _ = strconv.Atoi(value) // a garbled one owns nothing
		case 'n':
			t.owners[value] = pid
		}
	}
	return nil
}
