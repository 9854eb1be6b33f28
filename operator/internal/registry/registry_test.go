package registry_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/operator/internal/registry"
)

// servers owns "mine", and lists what it is told.
type servers struct{ calls []string }

func (*servers) Owns(_ context.Context, uuid string) bool { return uuid == "mine" }

func (s *servers) Reported(_ context.Context, uuid string) {
	s.calls = append(s.calls, "reported "+uuid)
}

func (s *servers) Booted(_ context.Context, uuid string) error {
	s.calls = append(s.calls, "booted "+uuid)
	return nil
}

func TestOnlyWellFormedMessagesOfOwnServersCount(t *testing.T) {
	const data = `{"networkInterfaces": [{"name": "eth0"}], "cpu": []}`
	g, own := NewWithT(t), &servers{}
	handler := registry.New(own).Handler()
	for _, c := range []struct {
		request, body string
		status        int
	}{
		{"POST /register", `{"systemUUID": "theirs"}`, http.StatusNotFound},
		{"POST /register", `{"systemUUID": "mine"`, http.StatusBadRequest},
		{"POST /register", `{"systemUUID": "mine", "data": {"timestamp": 1}}`, http.StatusBadRequest},
		{"POST /register", `{"systemUUID": "mine", "x": "` + strings.Repeat("x", registry.MaxReportBytes) + `"}`, http.StatusRequestEntityTooLarge},
		{"GET /register", `{"systemUUID": "mine"}`, http.StatusMethodNotAllowed},
		{"GET /systems/theirs", "", http.StatusNotFound},
		{"GET /systems/mine", "", http.StatusNotFound},
		{"POST /register", `{"systemUUID": "MINE", "data": ` + data + `}`, http.StatusCreated},
		{"GET /systems/Mine", "", http.StatusOK},
		{"DELETE /delete/mine", "", http.StatusOK},
		{"DELETE /delete/mine", "", http.StatusNotFound},
		{"POST /bootstate", `{"systemUUID": "theirs", "booted": true}`, http.StatusNotFound},
		{"POST /bootstate", `{"systemUUID": "mine", "booted": false}`, http.StatusOK},
		{"POST /bootstate", `{"systemUUID": "mine", "booted": true}`, http.StatusOK},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, path, strings.NewReader(c.body)))
		g.Expect(response.Code).To(Equal(c.status), "%s %.60s", c.request, c.body)
		if method == http.MethodGet && c.status == http.StatusOK {
			g.Expect(response.Body.String()).To(Equal(data))
		}
	}
	g.Expect(own.calls).To(HaveExactElements("reported mine", "booted mine"))
}
