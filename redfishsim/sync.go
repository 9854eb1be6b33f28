package redfishsim

import (
	"context"
	"fmt"
)

// Sync returns once every connection that the kernel had completed before the
// call has been identified and journalled. It makes no connection of its own.
func (f *Fleet) Sync(ctx context.Context) error {
	var flushes []<-chan struct{}
	for _, b := range f.BMCs() {
		flushes = append(flushes, b.listener.Flush())
	}
	if err := awaitAll(ctx, flushes); err != nil {
		return fmt.Errorf("waiting for connections to be accepted: %w", err)
	}
	var records []<-chan struct{}
	for _, c := range f.conns.list() {
		records = append(records, c.journalled)
	}
	if err := awaitAll(ctx, records); err != nil {
		return fmt.Errorf("waiting for connections to be identified: %w", err)
	}
	return nil
}

// Drain is [Fleet.Sync], and then waits until every connection has been read to
// its end or has its request parked in a fault. It is for use after all clients
// have exited, since an idle connection keeps it waiting.
func (f *Fleet) Drain(ctx context.Context) error {
	if err := f.Sync(ctx); err != nil {
		return err
	}
	for {
		busy, changed := f.conns.busy()
		if busy == nil {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("connection %d to BMC %q is still open: %w", busy.id, busy.bmc.name, ctx.Err())
		}
	}
}

func awaitAll(ctx context.Context, signals []<-chan struct{}) error {
	for _, signal := range signals {
		select {
		case <-signal:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
