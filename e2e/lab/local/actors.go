package local

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/plugin"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// actorGroup is the API group of every actor's identity. It may do anything, but unlike an administrator's, its reads are logged.
const actorGroup = "bmclab:actors"

// Perform implements [lab.Stage].
func (s *site) Perform(p lab.Performance) (lab.Process, error) {
	provided, err := s.provisions()
	if err != nil {
		return nil, err
	}
	// A bundled scenario has no folder on disk.
	if _, err := os.Stat(p.Dir); errors.Is(err, fs.ErrNotExist) {
		p.Dir = s.workspace.Dir
	}
	program := p.Command[0]
	if path, found := plugin.FindProgram(program); found && slices.Contains(ourPrograms, program) {
		program = path
	} else if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		if program, err = filepath.Abs(filepath.Join(p.Dir, program)); err != nil {
			return nil, err
		}
	}
	if program, err = exec.LookPath(program); err != nil {
		return nil, err
	}
	credentials, err := s.actorKubeconfig(p.Actor)
	if err != nil {
		return nil, err
	}
	// Python's requests and curl would prefer these variables of the user's to SSL_CERT_FILE.
	trust := map[string]string{"REQUESTS_CA_BUNDLE": s.certificateFile(), "CURL_CA_BUNDLE": s.certificateFile()}
	environment, err := s.environment(filepath.Join("actors", p.Actor), credentials, trust, provided, p.Env)
	if err != nil {
		return nil, err
	}
	return s.start(p.Actor, supervise.Command{Path: program, Args: p.Command[1:], Env: environment, Dir: p.Dir})
}

// ourPrograms are those that an actor gets from beside this one, so that they are of the version under test.
var ourPrograms = []string{plugin.Lab, plugin.Name}

// provisions returns the variables that lead every actor to our programs, and to the scenario's Ironic.
func (s *site) provisions() (map[string]string, error) {
	bin := filepath.Join(s.workspace.Dir, "actor-programs")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return nil, err
	}
	for _, name := range ourPrograms {
		if path, found := plugin.FindProgram(name); found {
			if err := os.Symlink(path, filepath.Join(bin, name)); err != nil && !errors.Is(err, fs.ErrExist) {
				return nil, err
			}
		}
	}
	variables := map[string]string{"PATH": bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	if !s.plan.Scenario.RequiresIronic() {
		return variables, nil
	}
	if s.ironic == nil {
		port, err := ports.Reserve()
		if err != nil {
			return nil, err
		}
		s.ironic = &port
	}
	variables["OS_AUTH_TYPE"], variables["OS_ENDPOINT"] = "none", "http://"+s.ironic.Address()
	return variables, nil
}

// actorKubeconfig is the same for all of an actor's programs, since they share its file.
func (s *site) actorKubeconfig(actor string) (_ []byte, err error) {
	if s.actors[actor] == nil {
		user, userErr := s.backend.plane.AddUser(history.ActorPrefix+actor, actorGroup)
		if userErr != nil {
			return nil, userErr
		}
		s.actors[actor], err = user.KubeConfig()
	}
	return s.actors[actor], err
}
