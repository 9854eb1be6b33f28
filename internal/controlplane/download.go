package controlplane

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

const (
	indexVariable   = "BMCLAB_ENVTEST_INDEX"
	indexTimeout    = 30 * time.Second
	downloadTimeout = 15 * time.Minute
)

type archive struct {
	SHA512 string `json:"hash"`
	URL    string `json:"selfLink"`
}

// installFromIndex reads envtest's index itself, because envtest downloads only as
// part of starting a control plane, with no progress and no way to cancel.
func installFromIndex(ctx context.Context, into, scratch string, progress io.Writer) error {
	found, err := findArchive(ctx, cmp.Or(os.Getenv(indexVariable), envtest.DefaultBinaryAssetsIndexURL))
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(scratch, "envtest.tar.gz"))
	if err != nil {
		return err
	}
	defer file.Close()

	fmt.Fprintf(progress, "  downloading %s\n", path.Base(found.URL))
	hash := sha512.New()
	if err := download(ctx, found.URL, downloadTimeout, io.MultiWriter(file, hash, &meter{out: progress})); err != nil {
		return err
	}
	if !strings.EqualFold(hex.EncodeToString(hash.Sum(nil)), found.SHA512) {
		return fmt.Errorf("%s does not have the SHA-512 that the index gives", path.Base(found.URL))
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return unpack(file, into)
}

// findArchive picks the newest patch release for this platform.
func findArchive(ctx context.Context, indexURL string) (archive, error) {
	var text strings.Builder
	if err := download(ctx, indexURL, indexTimeout, &text); err != nil {
		return archive{}, err
	}
	var index struct {
		Releases map[string]map[string]archive `json:"releases"`
	}
	if err := yaml.Unmarshal([]byte(text.String()), &index); err != nil {
		return archive{}, fmt.Errorf("the index is not valid: %w", err)
	}
	var newest *version.Version
	var found archive
	for release, archives := range index.Releases {
		parsed, err := version.ParseSemantic(release)
		candidate, offered := archives[fmt.Sprintf("envtest-%s-%s-%s.tar.gz", release, runtime.GOOS, runtime.GOARCH)]
		if err != nil || !offered || parsed.PreRelease() != "" || !strings.HasPrefix(release, "v"+KubernetesVersion+".") {
			continue
		}
		if newest == nil || parsed.GreaterThan(newest) {
			newest, found = parsed, candidate
		}
	}
	if newest == nil {
		return archive{}, fmt.Errorf("the index has no release %s for %s/%s", KubernetesVersion, runtime.GOOS, runtime.GOARCH)
	}
	return found, nil
}

func download(ctx context.Context, url string, timeout time.Duration, into io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	_, err = io.Copy(into, response.Body)
	return err
}

// unpack takes the programs by their base names, so no entry chooses where it lands.
func unpack(compressed io.Reader, into string) error {
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	entries := tar.NewReader(plain)
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return hasPrograms(into)
		} else if err != nil {
			return err
		}
		name := path.Base(entry.Name)
		if entry.Typeflag != tar.TypeReg || !slices.Contains(programs, name) {
			continue
		}
		file, err := os.OpenFile(filepath.Join(into, name), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o755)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, entries)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
}

// meter prints a line for every 10 MiB that passes.
type meter struct {
	out   io.Writer
	total int
}

func (m *meter) Write(p []byte) (int, error) {
	const step = 10 << 20
	if (m.total+len(p))/step > m.total/step {
		fmt.Fprintf(m.out, "    %d MiB\n", (m.total+len(p))>>20)
	}
	m.total += len(p)
	return len(p), nil
}
