package lab

import (
	"context"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

const (
	// interruptedTime is how long the instances are left with half a move. It is long against a pass.
	interruptedTime = time.Second
	tendInterval    = 100 * time.Millisecond
)

// MoveSweep is what a sweep needs of the move steps of a run.
type MoveSweep struct {
	// Tend is called now and then while the plugin or the program of a run step runs, which may be waiting for an instance that the sweep holds up.
	Tend func(context.Context) error
	// At, if above 0, is the write of the plugin after which it is killed. With LoseReply, that write is only reset.
	// With Strike, that is called, and the plugin then gets its reply.
	At        int
	LoseReply bool
	Strike    func(context.Context) error

	writes atomic.Int32
}

// Writes counts those of the plugin that have taken effect.
func (s *MoveSweep) Writes() int { return int(s.writes.Load()) }

// move runs the plugin through a proxy. If the sweep interrupts it, it is run again, as its user would.
func (s *MoveSweep) move(ctx context.Context, admin *rest.Config, run func(context.Context, *rest.Config) error) error {
	proxy, err := s.intercept(admin)
	if err != nil {
		return err
	}
	defer proxy.Close()
	before := s.Writes()
	err = s.tend(ctx, proxy, func(ctx context.Context) error { return run(ctx, proxy.config()) })
	if interrupted := before < s.At && s.At <= s.Writes() && s.Strike == nil; !interrupted {
		return err
	}
	return s.tend(ctx, proxy, func(ctx context.Context) error {
		time.Sleep(interruptedTime)
		return run(ctx, proxy.config())
	})
}

// tend does the sweep's work until run returns, and cancels that for a crash.
func (s *MoveSweep) tend(ctx context.Context, proxy *pluginProxy, run func(context.Context) error) (err error) {
	running, kill := context.WithCancel(ctx)
	defer kill()
	ended := make(chan error)
	go func() { ended <- run(running) }()
	for tick := time.Tick(tendInterval); err == nil; {
		select {
		case err := <-ended:
			return err
		case <-tick:
			err = s.Tend(ctx)
		case <-proxy.reached:
			if s.Strike == nil {
				kill()
				continue
			}
			err = s.Strike(ctx)
			close(proxy.resume)
		}
	}
	kill()
	<-ended
	return err
}

// pluginProxy stands between the plugin and the API server. It acts as an administrator for whoever has its token.
type pluginProxy struct {
	*httptest.Server
	token string
	// reached tells of the sweep's write, whose reply then waits for resume, or for the plugin to die.
	reached, resume chan struct{}
}

func (s *MoveSweep) intercept(admin *rest.Config) (*pluginProxy, error) {
	transport, transportErr := rest.TransportFor(admin)
	apiServer, addressErr := url.Parse(admin.Host)
	if err := errors.Join(transportErr, addressErr); err != nil {
		return nil, err
	}
	p := &pluginProxy{token: rand.Text(), reached: make(chan struct{}, 1), resume: make(chan struct{})}
	forward := &httputil.ReverseProxy{
		Transport:      transport,
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(apiServer); r.Out.Header.Del("Authorization") },
		ModifyResponse: func(reply *http.Response) error { return p.count(s, reply) },
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+p.token {
			http.Error(w, "this is the lab's own way in", http.StatusUnauthorized)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	p.Config.ErrorLog = log.New(io.Discard, "", 0) // a caller that is cut off is the point
	p.StartTLS()
	return p, nil
}

// count returns an error, which resets the call, if the plugin is not to get a reply.
func (p *pluginProxy) count(s *MoveSweep, reply *http.Response) error {
	call := reply.Request
	wrote := call.Method != http.MethodGet && !call.URL.Query().Has("dryRun") && reply.StatusCode < http.StatusMultipleChoices
	if !wrote || int(s.writes.Add(1)) != s.At {
		return nil
	}
	if s.LoseReply {
		return errors.New("the reply is lost")
	}
	p.reached <- struct{}{}
	select {
	case <-p.resume:
		return nil
	case <-call.Context().Done():
		return call.Context().Err()
	}
}

func (p *pluginProxy) config() *rest.Config {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw})
	return &rest.Config{Host: p.URL, BearerToken: p.token, TLSClientConfig: rest.TLSClientConfig{CAData: authority}}
}
