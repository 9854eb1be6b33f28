// Package ironic runs Debian's OpenStack Ironic for a test: standalone, on loopback, with no
// authentication and with its state in a temporary folder. Only tests import it.
package ironic

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/bmclab-dev/bmclab/internal/ports"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// RequireVariable names the environment variable that makes a missing Ironic a failure, not a skip.
const RequireVariable = "BMCLAB_REQUIRE_IRONIC"

// python is the interpreter that Debian's packages are for.
const python = "/usr/bin/python3"

//go:embed ironic.conf
var configuration string

// Ironic is a running API and conductor.
type Ironic struct {
	// URL is that of the API, without a path.
	URL string

	workspace *supervise.Workspace
	process   *supervise.Process
	log       supervise.Tail
	// files serves the folder "files" of the workspace.
	files *httptest.Server
}

// Start returns an Ironic that is ready, and stops it when the test ends. A failed test gets its
// warnings and errors.
func Start(t testing.TB) *Ironic {
	t.Helper()
	sushy, err := findSushy(t.Context())
	if err != nil && os.Getenv(RequireVariable) == "" {
		t.Skip("install Debian's python3-ironic")
	}
	if err != nil {
		t.Fatalf("%s is set, but %s cannot find Ironic: install Debian's python3-ironic: %v", RequireVariable, python, err)
	}
	port, err := ports.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { port.Close() })
	i := &Ironic{URL: "http://" + port.Address()}
	if i.workspace, err = supervise.NewWorkspace(); err != nil {
		t.Fatal(err)
	}
	i.files = httptest.NewServer(http.FileServer(http.Dir(i.path("files"))))
	t.Cleanup(func() {
		if err := i.workspace.Close(); err != nil {
			t.Error(err)
		}
		i.files.Close()
		if t.Failed() {
			t.Logf("Ironic's log:\n%s", i.log.String())
		}
	})
	if err := errors.Join(i.configure(port.Number), i.mendSushy(sushy)); err != nil {
		t.Fatal(err)
	}
	if err := i.launch(t.Context()); err != nil {
		t.Fatal(err)
	}
	return i
}

// Publish serves a file on loopback, such as an image to boot, and returns its URL.
func (i *Ironic) Publish(name string, content []byte) (string, error) {
	return i.files.URL + "/" + name, os.WriteFile(i.path("files", name), content, 0o644)
}

func (i *Ironic) path(names ...string) string {
	return filepath.Join(i.workspace.Dir, filepath.Join(names...))
}

// findSushy returns the folder of Ironic's Redfish library, if both are installed.
func findSushy(ctx context.Context) (string, error) {
	const script = `from importlib.util import find_spec as f; f("ironic").name; print(f("sushy").origin)`
	output, err := exec.CommandContext(ctx, python, "-I", "-c", script).Output()
	return filepath.Dir(strings.TrimSpace(string(output))), err
}

func (i *Ironic) configure(port int) error {
	var text bytes.Buffer
	values := map[string]any{"Dir": i.workspace.Dir, "Port": port, "URL": i.URL, "FilesURL": i.files.URL}
	if err := template.Must(template.New("").Parse(configuration)).Execute(&text, values); err != nil {
		return err
	}
	return errors.Join(os.Mkdir(i.path("files"), 0o755), os.WriteFile(i.path("ironic.conf"), text.Bytes(), 0o600))
}

// mendSushy makes a view of sushy that has the folder standard_registries. Debian's package lacks
// it, and sushy then reads no registry at all, not even a BMC's.
func (i *Ironic) mendSushy(installed string) error {
	const missing = "standard_registries"
	view := i.path("python", "sushy")
	entries, err := os.ReadDir(installed)
	err = errors.Join(err, os.MkdirAll(view, 0o755))
	for _, entry := range entries {
		err = errors.Join(err, os.Symlink(filepath.Join(installed, entry.Name()), filepath.Join(view, entry.Name())))
	}
	return errors.Join(err, os.MkdirAll(filepath.Join(view, missing), 0o755))
}

func (i *Ironic) launch(ctx context.Context) error {
	schema, err := i.run("dbsync", "create_schema")
	if err != nil {
		return err
	}
	if status := schema.ExitCode(); status != 0 {
		return fmt.Errorf("creating Ironic's database: exit status %d", status)
	}
	if i.process, err = i.run("singleprocess"); err != nil {
		return err
	}
	return i.poll(ctx, "Ironic to list a driver", func() (bool, error) {
		if strings.Contains(i.log.String(), " ERROR ") { // A conductor that cannot start does not exit.
			return false, errors.New("an error was logged while Ironic started")
		}
		var reply struct{ Drivers []any }
		// Until it listens, every request fails.
		return i.Do(ctx, http.MethodGet, "/v1/drivers", nil, &reply) == nil && len(reply.Drivers) > 0, nil
	})
}

func (i *Ironic) run(program string, args ...string) (*supervise.Process, error) {
	script := "from ironic.cmd." + program + " import main; main()"
	return i.workspace.Start(supervise.Command{
		Path: python, Args: append([]string{"-Wignore", "-c", script, "--config-file", i.path("ironic.conf")}, args...),
		// With a clean environment, no proxy or CA bundle comes between Ironic and a BMC.
		Env:    []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + i.workspace.Dir, "PYTHONPATH=" + i.path("python")},
		Output: &i.log,
	})
}
