package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

var errOutputClosed = errors.New("its output was closed")

// watchOutput returns standard output, and a context that ends when it is a pipe that has been closed.
// So a lab is removed in order, where SIGPIPE would end the process at once.
func watchOutput(ctx context.Context) (context.Context, io.Writer) {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return ctx, os.Stdout
	}
	// The signal itself says nothing, since every broken socket raises it. To ignore it would pass that on to the instances.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, closed := context.WithCancelCause(ctx)
	return ctx, watchedOutput{closed}
}

type watchedOutput struct{ closed context.CancelCauseFunc }

func (w watchedOutput) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		w.closed(errOutputClosed)
	}
	return n, err
}

// errorText makes an error safe to print. Each of a list of errors begins a line, as editors expect of a file's problems.
func errorText(err error) string {
	var parts []error
	switch list := err.(type) { //nolint:errorlint // only the outermost error is taken apart
	case yamlfile.Problems:
		for _, problem := range list {
			parts = append(parts, problem)
		}
	case yamlfile.Problem:
		return plaintext.Line(err.Error())
	case interface{ Unwrap() []error }:
		parts = list.Unwrap()
	}
	if len(parts) == 0 || errors.Join(parts...).Error() != err.Error() {
		return plaintext.Block(err.Error())
	}
	var lines []string
	for _, part := range parts {
		lines = append(lines, errorText(part))
	}
	return strings.Join(lines, "\n")
}
