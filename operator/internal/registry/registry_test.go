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

func TestOnlyAWellFormedReportOfAnOwnServerIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		method, body string
		status       int
	}{
		"own":       {http.MethodPost, `{"systemUUID": "MINE", "data": {"networkInterfaces": [{"name": "eth0"}], "cpu": []}}`, http.StatusCreated},
		"foreign":   {http.MethodPost, `{"systemUUID": "theirs"}`, http.StatusNotFound},
		"bad JSON":  {http.MethodPost, `{"systemUUID": "mine"`, http.StatusBadRequest},
		"too large": {http.MethodPost, `{"systemUUID": "mine", "x": "` + strings.Repeat("x", registry.MaxReportBytes) + `"}`, http.StatusRequestEntityTooLarge},
		"GET":       {http.MethodGet, `{"systemUUID": "mine"}`, http.StatusMethodNotAllowed},
	} {
		t.Run(name, func(t *testing.T) {
			g, woken, response := NewWithT(t), false, httptest.NewRecorder()
			reports := registry.New(func(_ context.Context, uuid string) bool { return uuid == "mine" }, func(context.Context, string) { woken = true })
			reports.Handler().ServeHTTP(response, httptest.NewRequest(c.method, "/register", strings.NewReader(c.body)))
			g.Expect(response.Code).To(Equal(c.status))
			_, mine := reports.Report("Mine")
			_, theirs := reports.Report("theirs")
			g.Expect([]bool{mine, woken, theirs}).To(Equal([]bool{name == "own", name == "own", false}))
		})
	}
}
