package recorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/rawjson"
)

// errorHeadRoom is what is allowed for a file's size beyond its reply's.
const errorHeadRoom = 256

func checkEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty: name a new folder", folder)
	}
	return err
}

// write stores the replies. Only their owner can read them, in case a secret has a name that nobody thought of.
func (r *Recorder) write() error {
	if err := os.MkdirAll(r.folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(r.folder) // No name can lead out of it.
	if err != nil {
		return err
	}
	defer root.Close()
	for _, got := range r.replies {
		if got.status == http.StatusOK && isServiceRoot(got) && !strings.HasPrefix(document.Key(got.uri)+"/", rootURI) {
			r.leaveOut(got.uri, errors.New("it is a second service root"))
			continue
		}
		name, content := r.file(got)
		folder := strings.Trim(got.uri, "/")
		if strings.HasPrefix(strings.ToLower(got.uri), rootURI) {
			folder = strings.Trim(rootURI+got.uri[len(rootURI):], "/") // A link may spell the root in any case.
		}
		err := cmp.Or(root.MkdirAll(folder, 0o700), root.WriteFile(path.Join(folder, name), content, 0o600))
		switch {
		case errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EISDIR), errors.Is(err, fs.ErrExist),
			errors.Is(err, syscall.ENAMETOOLONG):
			r.leaveOut(got.uri, errors.New("its path cannot be that of a folder in the capture"))
			continue
		case err != nil:
			return err
		case got.status != http.StatusOK:
			r.summary.Errors++
		}
		r.summary.Replies++
	}
	return nil
}

// file returns the name and the content of the file for a reply.
func (r *Recorder) file(got *reply) (name string, content []byte) {
	switch {
	case got.status != http.StatusOK:
		return capture.ErrorFile, capture.ErrorText(got.status, cmp.Or(got.mediaType, "text/plain"), got.body)
	case got.isJSON:
		return capture.IndexFile, r.indent(got.body)
	case strings.HasSuffix(got.mediaType, "xml"):
		return "index.xml", got.body
	case bytes.HasPrefix(bytes.TrimSpace(got.body), []byte("{")):
		return capture.IndexFile, got.body
	}
	return "index.txt", got.body
}

// indent lays JSON out for people to read, as long as the capture has room for that.
func (r *Recorder) indent(compact []byte) []byte {
	const step = "  "
	values, depth := rawjson.Measure(compact)
	if most := 2 * values * (depth + 1) * len(step); r.size+most > capture.MaxBytes/2 {
		return compact
	}
	var text bytes.Buffer
	_ = json.Indent(&text, compact, "", step) // It is known to be JSON.
	text.WriteByte('\n')
	r.size += text.Len() - len(compact)
	return text.Bytes()
}
