package local

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/hostreport"
	"github.com/bmclab-dev/bmclab/e2e/lab/internal/scrape"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/internal/supervise"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
)

// withheld are the user's variables that could aim an instance at a real cluster, or change its scope or route.
var withheld = []string{
	"KUBERNETES_MASTER", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "REGISTRY_ADDRESS", "EVENT_ADDRESS",
	"ENABLE_ANNOTATION_SCOPING", "SCOPE_ANNOTATION", "ENABLE_HOSTEDCLUSTERS_ANNOTATION_SCOPING", "HOSTEDCLUSTERS_SCOPE_ANNOTATION",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
}

// site is one scenario's fleet and processes.
type site struct {
	backend   *Backend
	plan      lab.Plan
	workspace *supervise.Workspace
	senders   *senders
	fleet     *fleet
	// macDatabase is the path of that file, if the scenario has one.
	macDatabase string
	// registries and metrics keep a replica's ports across restarts, as a pod's address would be.
	registries, metrics replicaPorts
	// actors are the kubeconfigs of those that have run.
	actors map[string][]byte
	// ironic is the port of a scenario's Ironic, once an actor has been given it.
	ironic *ports.Port
	// proxies are the listeners of the replicas whose calls pass through the faults.
	proxies []io.Closer
}

func newSite(backend *Backend, plan lab.Plan) (lab.Site, error) {
	sockets, err := newSocketTable()
	if err != nil {
		return nil, err
	}
	workspace, err := supervise.NewWorkspace()
	if err != nil {
		return nil, err
	}
	s := &site{backend: backend, plan: plan, workspace: workspace, senders: &senders{sockets: sockets}}
	s.registries, s.metrics = replicaPorts{}, replicaPorts{}
	s.actors = map[string][]byte{}
	if s.fleet, err = startFleet(plan, s.senders); err != nil {
		return nil, errors.Join(err, workspace.Close())
	}
	if err := s.writeFiles(plan.Scenario); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *site) writeFiles(planned *scenario.Scenario) error {
	database, err := lab.MACDatabase(planned, s.fleet.BMCs())
	if database != nil {
		s.macDatabase = filepath.Join(s.workspace.Dir, "mac-prefixes.yaml")
		err = os.WriteFile(s.macDatabase, database, 0o600)
	}
	return errors.Join(err, os.WriteFile(s.certificateFile(), s.fleet.simulator.CertificatePEM(), 0o600))
}

func (s *site) certificateFile() string { return filepath.Join(s.workspace.Dir, "bmc-ca.pem") }

func (s *site) API() (*rest.Config, *history.AuditLog) { return s.backend.plane.Admin, s.backend.audit }

func (s *site) Fleet() lab.Fleet { return s.fleet }

func (s *site) Certificates() []byte { return s.fleet.simulator.CertificatePEM() }

// ChangeHardware implements [lab.MachineRoom].
func (s *site) ChangeHardware(bmcs []string, change control.HardwareChange) error {
	for _, bmc := range bmcs {
		if err := change.Apply(s.fleet.simulator.BMC(bmc)); err != nil {
			return err
		}
	}
	return nil
}

// Report goes to loopback only, with no proxy and no redirect.
func (s *site) Report(ctx context.Context, to *url.URL, body []byte) error {
	if ip, err := netip.ParseAddr(to.Hostname()); err != nil || !ip.IsLoopback() {
		return fmt.Errorf("%s is not on loopback", to.Host)
	}
	return hostreport.Send(ctx, to.String(), body)
}

// process is a replica with its output.
type process struct {
	*supervise.Process
	output *supervise.Tail
}

func (p process) Output() string { return p.output.String() }

func (p process) Lines(most int) []supervise.Line { return p.output.Lines(most) }

func (s *site) Launch(instance *scenario.Instance, replica int) (lab.Process, error) {
	program, err := exec.LookPath(cmp.Or(instance.Operator, s.backend.Operator))
	if err != nil {
		return nil, err
	}
	sender := lab.SenderOf(instance.Name, replica)
	credentials, err := s.kubeconfig(sender, instance)
	if err != nil {
		return nil, err
	}
	local, err := s.localSetting(sender, cmp.Or(instance.Profile, operatorprofile.Default()))
	if err != nil {
		return nil, err
	}
	environment, err := s.environment(filepath.Join("instances", sender), credentials, local.Env, lab.OperatorEnv(instance))
	if err != nil {
		return nil, err
	}
	return s.start(sender, supervise.Command{
		Path: program, Env: environment,
		Args: slices.Concat(lab.OperatorArgs(instance), local.Args, s.backend.OperatorArgs, instance.Args),
	})
}

// localSetting gives a replica its ports and its files, and returns the flags and variables that name them.
func (s *site) localSetting(sender string, profile *operatorprofile.Profile) (setting operatorprofile.Setting, err error) {
	registry, err := s.registries.of(sender)
	if err != nil {
		return setting, err
	}
	dir := filepath.Join(s.workspace.Dir, "files", sender)
	for name, text := range profile.Files {
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	setting.Add(&profile.Local, operatorprofile.Files, dir,
		operatorprofile.RegistryAddress, registry.Address(), operatorprofile.RegistryPort, strconv.Itoa(registry.Number))
	if s.macDatabase != "" {
		setting.Add(profile.MACDatabase, operatorprofile.Value, s.macDatabase)
	}
	if s.plan.Metrics && profile.Metrics != nil && err == nil {
		var port ports.Port
		port, err = s.metrics.of(sender)
		setting.Add(profile.Metrics, operatorprofile.Value, port.Address())
	}
	return setting, err
}

// Metrics implements [lab.Monitored].
func (s *site) Metrics() map[string]http.Handler {
	handlers := map[string]http.Handler{}
	for sender, port := range s.metrics {
		address := netip.MustParseAddrPort(port.Address())
		handlers[sender] = scrape.Handler(sender, func(ctx context.Context) ([]byte, error) { return scrape.Fetch(ctx, address) })
	}
	return handlers
}

// start runs a program whose connections are the sender's.
func (s *site) start(sender string, command supervise.Command) (lab.Process, error) {
	output := &supervise.Tail{}
	command.Output = output
	started, err := s.senders.start(sender, func() (*supervise.Process, error) { return s.workspace.Start(command) })
	return process{started, output}, err
}

// environment gives a program its own identity, and its own folder in the workspace for whatever it writes. Later variables win.
func (s *site) environment(folder string, credentials []byte, variables ...map[string]string) ([]string, error) {
	dir := filepath.Join(s.workspace.Dir, folder)
	kubeconfig := filepath.Join(dir, "kubeconfig")
	// Another program of the same actor may be reading the file.
	if written, _ := os.ReadFile(kubeconfig); !bytes.Equal(written, credentials) {
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(kubeconfig, credentials, 0o600)); err != nil {
			return nil, err
		}
	}

	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		// The user's OpenStack variables would aim a scenario's Ironic commands at a real cloud.
		return slices.Contains(withheld, strings.ToUpper(name)) || s.plan.Scenario.RequiresIronic() && strings.HasPrefix(name, "OS_")
	})
	// Go reads SSL_CERT_FILE on Linux only, so our operator has a variable of its own.
	environment = append(environment, "KUBECONFIG="+kubeconfig, "KUBECACHEDIR="+dir, "TMPDIR="+dir,
		"BMC_CA_FILE="+s.certificateFile(), "SSL_CERT_FILE="+s.certificateFile())
	for _, set := range variables {
		for name, value := range set {
			environment = append(environment, name+"="+value)
		}
	}
	return environment, nil
}

func (s *site) Close() error {
	err := errors.Join(s.workspace.Close(), s.fleet.simulator.Close())
	s.registries.close()
	s.metrics.close()
	if s.ironic != nil {
		s.ironic.Close()
	}
	for _, proxy := range s.proxies {
		err = errors.Join(err, proxy.Close())
	}
	return err
}
