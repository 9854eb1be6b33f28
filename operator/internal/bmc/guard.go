package bmc

import (
	"context"
	"errors"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Guard is asked just before each write, and may stop it.
type Guard struct {
	// Cause names the object that the write is for, in the log.
	Cause string
	// Machine is what must answer at the address. If it is empty, any machine will do.
	Machine Identity
	// OtherMachine is the error of a write that is stopped because another machine answers.
	OtherMachine error
	// Allow is asked last, and stops the write by returning an error.
	Allow func(context.Context) error
}

// Keys of the context of a guarded operation.
type (
	guardKey        struct{}
	machineCheckKey struct{}
)

// guardError carries a guard's refusal through net/http and gofish.
type guardError struct{ cause error }

func (e guardError) Error() string { return e.cause.Error() }

func withGuard(ctx context.Context, guard Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

// withMachineCheck lets the writes of a logged-in operation read from the BMC which machine it is.
func (c *Conn) withMachineCheck(ctx context.Context) context.Context {
	c.justRead = ""
	return context.WithValue(ctx, machineCheckKey{}, func(machine Identity) error {
		defer func() { c.justRead = "" }()
		return c.confirmMachine(c.client.WithContext(ctx), machine)
	})
}

// checkGuard returns a [guardError] for a request that must not be sent, and logs a write that may be.
func checkGuard(request *http.Request) error {
	ctx := request.Context()
	guard, guarded := ctx.Value(guardKey{}).(Guard)
	if !guarded || request.Method == http.MethodGet {
		return nil
	}
	// A login has no check: it must come before the machine can be asked.
	checkMachine, loggedIn := ctx.Value(machineCheckKey{}).(func(Identity) error)
	if loggedIn {
		if err := checkMachine(guard.Machine); errors.Is(err, errOtherMachine) {
			return guardError{guard.OtherMachine}
		} else if err != nil {
			return guardError{err}
		}
	}
	if err := guard.Allow(ctx); err != nil {
		return guardError{err}
	}
	if loggedIn {
		guard.logWrite(ctx, request.URL.Host, request.Method, request.URL.Path)
	}
	return nil
}

// logWrite leaves the body out, since it may hold a password.
func (g Guard) logWrite(ctx context.Context, address, method, target string) {
	log.FromContext(ctx).Info("Writing to a BMC", "cause", g.Cause, "address", address, "method", method, "target", target)
}
