package controlplane_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"golang.org/x/sync/errgroup"

	"github.com/bmclab-dev/bmclab/internal/controlplane"
)

// machine is a fresh account with no micromamba, and a local copy of envtest's index.
type machine struct {
	*WithT
	home, path string
	archive    []byte
	checksum   string
	downloads  atomic.Int32
}

func program(origin string) string { return "#!/bin/sh\n# " + origin + "\n" }

func newMachine(t *testing.T) *machine {
	m := &machine{WithT: NewWithT(t), home: t.TempDir(), path: t.TempDir()}
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	entries := tar.NewWriter(compressed)
	for _, name := range []string{"controller-tools/envtest/etcd", "../../kube-apiserver", "../../stowaway"} {
		m.Expect(entries.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(program("index")))})).To(Succeed())
		m.Expect(io.WriteString(entries, program("index"))).Error().NotTo(HaveOccurred())
	}
	m.Expect(entries.Close()).To(Succeed())
	m.Expect(compressed.Close()).To(Succeed())
	m.archive, m.checksum = archive.Bytes(), fmt.Sprintf("%x", sha512.Sum512(archive.Bytes()))

	index := httptest.NewServer(m)
	t.Cleanup(index.Close)
	for name, value := range map[string]string{
		"KUBEBUILDER_ASSETS": "", "XDG_CACHE_HOME": "", "HOME": m.home, "PATH": m.path, "BMCLAB_ENVTEST_INDEX": index.URL + "/index.yaml",
	} {
		t.Setenv(name, value)
	}
	return m
}

func (m *machine) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	minor := "v" + controlplane.KubernetesVersion
	switch request.URL.Path {
	case "/index.yaml":
		fmt.Fprintln(w, "releases:")
		for _, release := range []string{minor + ".2", minor + ".10", minor + ".11-rc.0", "v1.99.0"} {
			fmt.Fprintf(w, "  %[1]s:\n    envtest-%[1]s-%s-%s.tar.gz: {hash: %q, selfLink: 'http://%s/%[1]s'}\n",
				release, runtime.GOOS, runtime.GOARCH, m.checksum, request.Host)
		}
	case "/" + minor + ".10":
		m.downloads.Add(1)
		_, _ = w.Write(m.archive)
	default:
		http.NotFound(w, request)
	}
}

func (m *machine) installMicromamba(script string) {
	m.Expect(os.WriteFile(filepath.Join(m.path, "micromamba"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o755)).To(Succeed())
}

// origin provisions, and returns where the API server came from.
func (m *machine) origin(t *testing.T) string {
	dir, err := controlplane.Assets(t.Context(), io.Discard)
	m.Expect(err).NotTo(HaveOccurred())
	text, err := os.ReadFile(filepath.Join(dir, "kube-apiserver"))
	m.Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(strings.TrimPrefix(string(text), "#!/bin/sh\n#"))
}

func (m *machine) files() []string {
	var names []string
	m.Expect(filepath.WalkDir(m.home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".lock" {
			names = append(names, entry.Name())
		}
		return err
	})).To(Succeed())
	return names
}

func TestSourcesAreTriedInOrder(t *testing.T) {
	m := newMachine(t)
	m.installMicromamba(`while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/bin"
for name in etcd kube-apiserver kubelet; do printf '#!/bin/sh\n# conda\n' > "$2/bin/$name"; chmod +x "$2/bin/$name"; done`)
	m.Expect(m.origin(t)).To(Equal("conda"))
	m.Expect(m.files()).To(ConsistOf("etcd", "kube-apiserver"))

	m.installMicromamba("exit 1")
	m.Expect(m.origin(t)).To(Equal("conda"), "the cache comes before any download")
	m.Expect(m.downloads.Load()).To(BeZero())

	own := t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", own)
	m.Expect(controlplane.Assets(t.Context(), io.Discard)).Error().To(MatchError(ContainSubstring("has no executable etcd")))
	for _, name := range []string{"etcd", "kube-apiserver"} {
		m.Expect(os.WriteFile(filepath.Join(own, name), []byte(program("own")), 0o755)).To(Succeed())
	}
	m.Expect(m.origin(t)).To(Equal("own"))
}

func TestTheDownloadHappensOnceForRunsAtOnce(t *testing.T) {
	m := newMachine(t)
	var runs errgroup.Group
	progress := make([]strings.Builder, 3)
	for i := range progress {
		runs.Go(func() error { _, err := controlplane.Assets(t.Context(), &progress[i]); return err })
	}
	m.Expect(runs.Wait()).To(Succeed())
	m.Expect(m.downloads.Load()).To(BeEquivalentTo(1))
	m.Expect(progress[0].String() + progress[1].String() + progress[2].String()).To(And(ContainSubstring("downloading"), Not(ContainSubstring("another run"))))
	m.Expect(m.origin(t)).To(Equal("index"))
	m.Expect(m.files()).To(ConsistOf("etcd", "kube-apiserver"))
}

func TestARunSaysWhenItWaitsForAnother(t *testing.T) {
	m := newMachine(t)
	dir, err := controlplane.Assets(t.Context(), io.Discard)
	m.Expect(errors.Join(err, os.RemoveAll(dir))).To(Succeed())
	other := flock.New(dir + ".lock")
	m.Expect(other.Lock()).To(Succeed())

	progress, ended := gbytes.NewBuffer(), make(chan error, 1)
	go func() { _, err := controlplane.Assets(t.Context(), progress); ended <- err }()
	m.Eventually(progress, time.Minute).Should(gbytes.Say("Waiting for another run"))
	m.Expect(other.Close()).To(Succeed())
	m.Eventually(ended, time.Minute).Should(Receive(Succeed()))
}

func TestTheErrorSaysWhatWasTriedAndWhatToDo(t *testing.T) {
	m := newMachine(t)
	m.installMicromamba("echo 'no route to the channel' >&2; exit 1")
	m.archive = append(m.archive, "tampered"...)
	_, err := controlplane.Assets(t.Context(), io.Discard)
	for _, want := range []string{
		"KUBEBUILDER_ASSETS: not set", "the cache: ", "conda-forge: micromamba exited with status 1", "no route to the channel",
		"does not have the SHA-512 that the index gives", "Set KUBEBUILDER_ASSETS to a folder",
	} {
		m.Expect(err).To(MatchError(ContainSubstring(want)))
	}
	m.Expect(m.files()).To(BeEmpty())
}
