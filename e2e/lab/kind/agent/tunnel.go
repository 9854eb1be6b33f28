package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
)

// tunnelPath serves one diverted connection to each request: the request's body is its input, and the reply's its output.
const tunnelPath = "/node/tunnel"

// diversion takes the connections that a node's pods make to a service, for the lab to answer.
type diversion struct {
	mu       sync.Mutex // guards the fields below
	listener net.Listener
	// rule is the one in force, without its command.
	rule []string
}

// divert ends the last diversion, and starts one unless the address is the zero one.
func (d *diversion) divert(ctx context.Context, service netip.AddrPort) (_ Nothing, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listener != nil {
		err = errors.Join(nat(ctx, append([]string{"--delete"}, d.rule...)...), d.listener.Close())
		d.listener = nil
	}
	if err != nil || !service.IsValid() {
		return Nothing{}, err
	}
	listener, err := net.Listen("tcp4", ":0")
	if err != nil {
		return Nothing{}, err
	}
	// It goes before kube-proxy's rule. What the node itself sends does not pass this chain.
	rule := []string{
		"PREROUTING", "--protocol", "tcp", "--destination", service.Addr().String(), "--dport", strconv.Itoa(int(service.Port())),
		"--jump", "REDIRECT", "--to-ports", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
	}
	if err := nat(ctx, append([]string{"--insert"}, rule...)...); err != nil {
		return Nothing{}, errors.Join(err, listener.Close())
	}
	d.listener, d.rule = listener, rule
	return Nothing{}, nil
}

func (d *diversion) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	listener := d.listener
	d.mu.Unlock()
	if listener == nil {
		http.Error(w, "nothing is diverted", http.StatusGone)
		return
	}
	conn, err := listener.Accept()
	if err != nil {
		http.Error(w, err.Error(), http.StatusGone)
		return
	}
	defer conn.Close()
	// However a copy ends, the other side learns it from the closed connection or stream.
	go func() {
		defer conn.Close()
		_, _ = io.Copy(conn, r.Body)
	}()
	out := flushing{w}
	if _, err := out.Write(nil); err == nil {
		_, _ = io.Copy(out, conn)
	}
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.ResponseWriter.Write(p)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

// Diverted returns a listener, in this process, for the connections that an agent has been told to [Divert].
func Diverted(agent *http.Client) net.Listener {
	ctx, cancel := context.WithCancel(context.Background())
	return &tunnel{agent: agent, ctx: ctx, cancel: cancel}
}

type tunnel struct {
	agent  *http.Client
	ctx    context.Context
	cancel context.CancelFunc
}

func (t *tunnel) Accept() (net.Conn, error) {
	near, far := net.Pipe()
	request, err := http.NewRequestWithContext(t.ctx, http.MethodPost, URL+tunnelPath, far)
	if err != nil {
		return nil, err
	}
	response, err := t.agent.Do(request) //nolint:bodyclose // the copy below closes it
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("the agent answered %s", response.Status), far.Close(), response.Body.Close())
	}
	go func() {
		defer response.Body.Close()
		defer far.Close()
		_, _ = io.Copy(far, response.Body) // the connection's user learns of the end from the closed pipe
	}()
	return near, nil
}

func (t *tunnel) Close() error {
	t.cancel()
	return nil
}

func (t *tunnel) Addr() net.Addr { return &net.TCPAddr{} }
