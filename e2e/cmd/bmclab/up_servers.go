package main

import (
	"net"
	"net/http"
	"time"
)

// loopbackServers are what a running lab offers its user on 127.0.0.1.
type loopbackServers []*http.Server

// serve gives each handler a port, and returns their addresses under the same keys.
func (s *loopbackServers) serve(handlers map[string]http.Handler) (map[string]string, error) {
	addresses := map[string]string{}
	for key, handler := range handlers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		*s = append(*s, server)
		go func() { _ = server.Serve(listener) }() // it ends when it is closed
		addresses[key] = listener.Addr().String()
	}
	return addresses, nil
}

func (s *loopbackServers) close() {
	for _, server := range *s {
		server.Close()
	}
}
