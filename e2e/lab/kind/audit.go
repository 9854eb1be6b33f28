package kind

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
)

// podNameKey is where the API server notes the pod that a service account's token was made for.
const podNameKey = "authentication.kubernetes.io/pod-name"

// auditPolicy is the usual one, less the cluster's chatter and the lab's own work.
func auditPolicy() ([]byte, error) {
	const first = `rules:
  - level: RequestResponse
    users: ["system:serviceaccount:kube-system:generic-garbage-collector"]
    verbs: [update, patch, delete]
    resources: [{group: ` + v1alpha1.Group + `}, {group: "", resources: [secrets, configmaps]}]
  - {level: None, userGroups: ["system:nodes", "system:serviceaccounts:kube-system", "system:unauthenticated", "kubeadm:cluster-admins"]}
  - {level: None, users: ["system:kube-controller-manager", "system:kube-scheduler"]}
`
	head, rules, found := strings.Cut(history.AuditPolicy, "rules:\n")
	if !found {
		return nil, fmt.Errorf("the audit policy has no rules: %q", history.AuditPolicy)
	}
	return []byte(head + first + rules), nil
}

// auditFeed carries the API server's log into an [history.AuditLog], with each pod under its replica's name.
type auditFeed struct {
	log *history.AuditLog
	// senders maps a pod's name to its instance/replica.
	senders sync.Map
	stop    func()
}

func followAudit(engine engine, controlPlane string) (*auditFeed, error) {
	ctx, kill := context.WithCancel(context.Background())
	// It starts at the beginning, so that nothing is missed while it starts.
	command := engine.command(ctx, "exec", controlPlane, "tail", "--lines=+1", "--follow", auditFile)
	lines, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	feed := &auditFeed{log: &history.AuditLog{}}
	go feed.copy(lines)
	feed.stop = func() {
		kill()
		_ = command.Wait() // it was killed
	}
	return feed, nil
}

// copy need not report its end: a log that stops no longer catches up, which is a gap.
func (f *auditFeed) copy(from io.Reader) {
	lines := bufio.NewReader(from)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		_, _ = f.log.Write(f.rename(line))
	}
}

func (f *auditFeed) rename(line []byte) []byte {
	var event struct {
		User struct {
			Username string
			Extra    map[string][]string
		}
	}
	if json.Unmarshal(line, &event) != nil || len(event.User.Extra[podNameKey]) != 1 {
		return line
	}
	sender, known := f.senders.Load(event.User.Extra[podNameKey][0])
	if !known {
		return line
	}
	// The user comes before the bodies, and a quotation mark in the URI before it is escaped.
	field := func(user string) []byte { return fmt.Appendf(nil, `"username":%q`, user) }
	return bytes.Replace(line, field(event.User.Username), field(history.UserPrefix+sender.(string)), 1)
}
