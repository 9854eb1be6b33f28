package local

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// actorGroup is the API group of every actor's identity. It may do anything, but unlike an administrator's, its reads are logged.
const actorGroup = "bmclab:actors"

// Perform implements [lab.Stage].
func (s *site) Perform(p lab.Performance) (lab.Process, error) {
	program := p.Command[0]
	if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		var err error
		if program, err = filepath.Abs(filepath.Join(p.Dir, program)); err != nil {
			return nil, err
		}
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	credentials, err := s.actorKubeconfig(p.Actor)
	if err != nil {
		return nil, err
	}
	// Python's requests and curl would prefer these variables of the user's to SSL_CERT_FILE.
	trust := map[string]string{"REQUESTS_CA_BUNDLE": s.certificateFile(), "CURL_CA_BUNDLE": s.certificateFile()}
	environment, err := s.environment(filepath.Join("actors", p.Actor), credentials, trust, p.Env)
	if err != nil {
		return nil, err
	}
	return s.start(p.Actor, supervise.Command{Path: program, Args: p.Command[1:], Env: environment, Dir: p.Dir})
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
