package lab

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

// writeThrice is a plugin that reads, rehearses and then makes three writes. It notes how each write ends.
func writeThrice(log *[]string) func(context.Context, *rest.Config) error {
	return func(ctx context.Context, config *rest.Config) error {
		client, err := rest.HTTPClientFor(config)
		send := func(method, path string) {
			request, _ := http.NewRequestWithContext(ctx, method, config.Host+path, nil) // the arguments are constant
			var reply *http.Response
			if reply, err = client.Do(request); err == nil {
				reply.Body.Close()
			}
		}
		send(http.MethodGet, "/")
		send(http.MethodPatch, "/?dryRun=All")
		for write := 1; write <= 3 && err == nil; write++ {
			switch send(http.MethodPatch, "/"); {
			case ctx.Err() != nil:
				*log = append(*log, "killed")
			case err != nil:
				*log = append(*log, "reset")
			default:
				*log = append(*log, fmt.Sprint(write))
			}
		}
		return err
	}
}

func TestASweepStrikesAtAWriteOfThePlugin(t *testing.T) {
	apiServer := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(apiServer.Close)
	for name, test := range map[string]struct {
		at            int
		lose, strikes bool
		want          []string
		writes        int
	}{
		"a clean run":  {want: []string{"1", "2", "3"}, writes: 3},
		"a crash":      {at: 2, want: []string{"1", "killed", "1", "2", "3"}, writes: 5},
		"a lost reply": {at: 2, lose: true, want: []string{"1", "reset", "1", "2", "3"}, writes: 5},
		"a strike":     {at: 2, strikes: true, want: []string{"1", "struck", "2", "3"}, writes: 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log []string
			sweep := &MoveSweep{At: test.at, LoseReply: test.lose, Tend: func(context.Context) error { return nil }}
			if test.strikes {
				sweep.Strike = func(context.Context) error { log = append(log, "struck"); return nil }
			}
			g := NewWithT(t)
			g.Expect(sweep.move(t.Context(), &rest.Config{Host: apiServer.URL}, writeThrice(&log))).To(Succeed())
			g.Expect(log).To(Equal(test.want))
			g.Expect(sweep.Writes()).To(Equal(test.writes))
		})
	}
}
