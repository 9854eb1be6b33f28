// Package ironic runs Debian's OpenStack Ironic for a test or a scenario: standalone, on loopback,
// with no authentication and with its state in a temporary folder.
package ironic

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"text/template"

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
	Client

	workspace *supervise.Workspace
	log       supervise.Tail
	output    io.Writer
	// files serves the folder "files" of the workspace.
	files *httptest.Server
}

// Missing returns why Ironic cannot be run here, or nil. It asks Python only once.
func Missing() error {
	_, err := installedSushy()
	return err
}

// IsRequired reports whether [RequireVariable] is set.
func IsRequired() bool { return os.Getenv(RequireVariable) != "" }

// Launch returns an Ironic that is ready on a port of 127.0.0.1. Its warnings and errors go to output.
func Launch(ctx context.Context, port int, output io.Writer) (*Ironic, error) {
	sushy, err := installedSushy()
	if err != nil {
		return nil, err
	}
	i := &Ironic{Client: Client{URL: fmt.Sprintf("http://127.0.0.1:%d", port)}, output: output}
	if i.workspace, err = supervise.NewWorkspace(); err != nil {
		return nil, err
	}
	i.files = httptest.NewServer(http.FileServer(http.Dir(i.path("files"))))
	if err = errors.Join(i.configure(port), i.mendSushy(sushy)); err == nil {
		err = i.launch(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, i.Close())
	}
	return i, nil
}

// Exited is closed when Ironic has ended.
func (i *Ironic) Exited() <-chan struct{} { return i.process.Exited() }

// Close stops Ironic, and removes its state.
func (i *Ironic) Close() error {
	defer i.files.Close()
	return i.workspace.Close()
}

// Publish serves a file on loopback, such as an image to boot, and returns its URL.
func (i *Ironic) Publish(name string, content []byte) (string, error) {
	return i.files.URL + "/" + name, os.WriteFile(i.path("files", name), content, 0o644)
}

func (i *Ironic) path(names ...string) string {
	return filepath.Join(i.workspace.Dir, filepath.Join(names...))
}

// installedSushy returns the folder of Ironic's Redfish library, if both are installed.
var installedSushy = sync.OnceValues(func() (string, error) {
	const script = `from importlib.util import find_spec as f; f("ironic").name; print(f("sushy").origin)`
	output, err := exec.Command(python, "-I", "-c", script).Output()
	if err != nil {
		return "", fmt.Errorf("%s does not find Ironic: install Debian's python3-ironic", python)
	}
	return filepath.Dir(strings.TrimSpace(string(output))), nil
})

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
		return i.isReady(ctx), nil
	})
}

func (i *Ironic) run(program string, args ...string) (*supervise.Process, error) {
	script := "from ironic.cmd." + program + " import main; main()"
	return i.workspace.Start(supervise.Command{
		Path: python, Args: append([]string{"-Wignore", "-c", script, "--config-file", i.path("ironic.conf")}, args...),
		// With a clean environment, no proxy or CA bundle comes between Ironic and a BMC.
		Env:    []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + i.workspace.Dir, "PYTHONPATH=" + i.path("python")},
		Output: io.MultiWriter(&i.log, i.output),
	})
}
