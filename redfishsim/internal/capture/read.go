package capture

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// Limits on a capture, once unpacked.
const (
	MaxFiles = 100_000
	MaxBytes = 512 << 20
)

// notAReply matches the files that tools and people keep beside the replies:
// DMTF's headers and timings, macOS's and git's own files, and notes.
var notAReply = regexp.MustCompile(
	`(^|/)(\.[^/]*|headers\.json|time\.json|Dockerfile|(README|LICENSE)(\.\w+)?)$|(^|/)\.git/`)

// collector gathers the files of a capture, within the limits.
type collector struct {
	files map[string][]byte
	count int
	size  int64
}

func readFiles(name string) (map[string][]byte, error) {
	info, err := os.Stat(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	c := &collector{files: map[string][]byte{}}
	if info.IsDir() {
		return c.files, c.readFolder(name)
	}
	return c.files, c.readArchive(name)
}

// admit counts a file towards the limits, and reports whether it is a reply.
func (c *collector) admit(name string, size int64) (bool, error) {
	c.count++
	if c.size += size; c.count > MaxFiles || size > MaxBytes || c.size > MaxBytes {
		return false, fmt.Errorf("it is over the limit of %d files and %d MiB", MaxFiles, MaxBytes>>20)
	}
	return !notAReply.MatchString(name), nil
}

// readFolder passes over symbolic links, which could lead out of the folder. It
// adds up the sizes first, so that one over the limit is refused unread.
func (c *collector) readFolder(name string) error {
	folder := os.DirFS(name)
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		wanted, err := c.admit(file, info.Size())
		if wanted {
			c.files[file] = nil
		}
		return err
	})
	for file := range c.files {
		if err == nil {
			c.files[file], err = fs.ReadFile(folder, file)
		}
	}
	return err
}

func (c *collector) readArchive(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return errors.New("it is neither a folder nor a .tar.gz")
	}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.readEntry(header, archive)
		}
		if err != nil {
			return fmt.Errorf("reading the archive: %w", err)
		}
	}
}

func (c *collector) readEntry(header *tar.Header, body io.Reader) error {
	name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
	if path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../") {
		return fmt.Errorf("entry %q points outside it", header.Name)
	}
	wanted, err := c.admit(name, header.Size)
	if wanted && header.Typeflag == tar.TypeReg {
		c.files[name] = make([]byte, header.Size)
		_, err = io.ReadFull(body, c.files[name])
	}
	return err
}
