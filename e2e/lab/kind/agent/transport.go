package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	kjson "sigs.k8s.io/json"
)

// URL is the base of every request through a client from [Connect].
const URL = "http://localhost"

// Connect returns a client of the agent whose output and input are given.
func Connect(output io.Reader, input io.Writer) *http.Client {
	only := newSingleConn(output, input)
	return &http.Client{Transport: &http.Transport{
		Protocols: onlyHTTP2(), MaxConnsPerHost: 1,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return only.Accept() },
	}}
}

// Call calls the method on an agent.
func (m Method[Request, Reply]) Call(ctx context.Context, agent *http.Client, request Request) (reply Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, URL+string(m), bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	response, err := agent.Do(call)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return reply, err
	}
	if response.StatusCode != http.StatusOK {
		return reply, errors.New(strings.TrimSpace(string(body)))
	}
	// An integer among the BIOS values must not come out as a float.
	return reply, kjson.UnmarshalCaseSensitivePreserveInts(body, &reply)
}

func (m Method[Request, Reply]) handle(mux *http.ServeMux, answer func(context.Context, Request) (Reply, error)) {
	mux.HandleFunc(string(m), func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var reply Reply
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			reply, err = answer(r.Context(), request)
		}
		if err == nil {
			err = json.NewEncoder(w).Encode(reply)
		}
		if err != nil {
			http.Error(w, fmt.Sprintf("%s: %s", m, err), http.StatusInternalServerError)
		}
	})
}

func onlyHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

var errEnded = errors.New("the agent has ended")

// singleConn is a listener with one connection, made of two streams.
type singleConn struct {
	net.Conn
	// waiting holds the connection until it is accepted, and is closed when the input ends.
	waiting chan net.Conn
}

func newSingleConn(in io.Reader, out io.Writer) *singleConn {
	near, far := net.Pipe()
	s := &singleConn{Conn: loopbackConn{near}, waiting: make(chan net.Conn, 1)}
	s.waiting <- s.Conn
	// However a copy ends, the connection's user learns it from the closed pipe.
	go func() {
		defer far.Close()
		_, _ = io.Copy(out, far)
	}()
	go func() {
		defer close(s.waiting)
		defer far.Close()
		_, _ = io.Copy(far, in)
	}()
	return s
}

func (s *singleConn) Accept() (net.Conn, error) {
	if conn, open := <-s.waiting; open {
		return conn, nil
	}
	return nil, errEnded
}

func (s *singleConn) Addr() net.Addr { return s.LocalAddr() }

// loopbackConn shows the control API that its caller is on this machine.
type loopbackConn struct{ net.Conn }

func (loopbackConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
