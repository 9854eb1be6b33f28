package service

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// Limits on an upload of firmware, whose image is counted and thrown away.
const (
	maxUploadBytes = 512 << 20
	maxUploadParts = 16
)

const (
	multipartType = "multipart/form-data"
	imagePart     = "UpdateFile"
	uploadAction  = "MultipartHttpPushUri"
)

// upload is what is kept of an image.
type upload struct {
	name  string
	bytes int64
}

func (m *Model) bindUpload(service *resource, u *updater) {
	uri := document.Text(service.body, uploadAction)
	r := m.resources[document.Key(uri)] // A capture may have the refusal of a GET there.
	if !strings.HasPrefix(uri, "/") || r != nil && (r.body != nil || r.post != nil) {
		return
	}
	if r == nil {
		r = m.add(uri)
	}
	r.op, r.writer, r.post = journal.Update, service.writer, u.installUpload
	m.tasks.upload = r
}

// uploadBoundary returns "" unless the request is a multipart form for the URI that takes one.
func (m *Model) uploadBoundary(r *Request) string {
	if r.resource == nil || r.resource != m.tasks.upload {
		return ""
	}
	if mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == multipartType {
		return parameters["boundary"]
	}
	return ""
}

// readUpload makes the form's UpdateParameters the request's body, with the name and size of the
// image beside them for the journal.
func (r *Request) readUpload(body io.ReadCloser, boundary string) *message {
	r.upload = &upload{}
	form := multipart.NewReader(http.MaxBytesReader(nil, body, maxUploadBytes), boundary)
	for range maxUploadParts + 1 {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that ends early gives an error that wraps io.EOF.
			return r.finishUpload()
		}
		if err != nil {
			return unreadableForm(err)
		}
		if part.FormName() == "UpdateParameters" {
			if problem := r.readBody(part); problem != nil {
				return problem
			}
			continue
		}
		size, err := io.Copy(io.Discard, part)
		if err != nil {
			return unreadableForm(err)
		}
		if part.FormName() == imagePart {
			*r.upload = upload{name: part.FileName(), bytes: size}
		}
	}
	return malformedForm(fmt.Sprintf("it has more than %d parts", maxUploadParts))
}

func (r *Request) finishUpload() *message {
	if r.upload.name == "" || r.upload.bytes == 0 {
		return parameterMissing(uploadAction, imagePart).because("send a part of that name, with a file name and content")
	}
	if len(r.upload.name) > maxTextLength {
		return malformedForm(fmt.Sprintf("the file name is longer than %d bytes", maxTextLength))
	}
	if r.Body == nil {
		r.Body = document.Object{}
	}
	r.Body[imagePart] = document.Object{"Name": r.upload.name, "Bytes": r.upload.bytes}
	return nil
}

func unreadableForm(err error) *message {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return payloadTooLarge(maxUploadBytes)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return bodyTimedOut()
	}
	return malformedForm("it ends early or is not laid out as its Content-Type says") // The error may quote the body.
}

func (u *updater) installUpload(c *call) *Response {
	if c.upload == nil {
		return c.refuse(headerInvalid(http.StatusUnsupportedMediaType, "Content-Type").because("send " + multipartType))
	}
	known := fields{
		"Targets": c.model().targetsField(), imagePart: ignoredField, "ForceUpdate": ignoredField, "Stage": ignoredField,
	}
	if problems := c.parameters(uploadAction, known); len(problems) > 0 {
		return c.refuse(problems...)
	}
	return u.install(c, uploadAction)
}
