package lab

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/bmclab-dev/bmclab/e2e/internal/plugin"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// moveRefusal is the plugin's own no to a move.
type moveRefusal string

func (r moveRefusal) Error() string { return string(r) }

func (l *Lab) move(ctx context.Context, move *scenario.Move) error {
	run := func(ctx context.Context, config *rest.Config) error { return runPlugin(ctx, move, config) }
	if l.Sweep != nil {
		return l.Sweep.move(ctx, l.Config(), run)
	}
	return run(ctx, l.Config())
}

// runPlugin runs the plugin as a user would. The kubeconfig goes through a pipe, so no file outlives a killed run.
func runPlugin(ctx context.Context, move *scenario.Move, config *rest.Config) error {
	program, err := plugin.Find()
	if err != nil {
		return err
	}
	credentials, err := kubeconfigOf(config)
	if err != nil {
		return err
	}
	object := move.Object
	args := append([]string{"move", object.Kind.Name + "/" + object.Name, "--kubeconfig=/dev/stdin", "--namespace=" + object.Namespace}, move.Flags...)
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin = bytes.NewReader(credentials)
	output, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return moveRefusal(strings.TrimSpace(string(output)))
	}
	if err != nil {
		return fmt.Errorf("%s move: %w: %s", plugin.Name, err, output)
	}
	return nil
}

func kubeconfigOf(config *rest.Config) ([]byte, error) {
	const name = "bmclab"
	config = rest.CopyConfig(config)
	if err := rest.LoadTLSFiles(config); err != nil {
		return nil, err
	}
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, TLSServerName: config.ServerName, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData, Token: config.BearerToken}},
	})
}
