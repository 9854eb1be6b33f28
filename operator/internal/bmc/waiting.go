package bmc

import "context"

// WaitHook is called before an operation waits for a BMC, and its result once that wait is over.
// The result may block; the BMC is free for others by then.
type WaitHook func() (resume func())

type waitHookKey struct{}

// WithWaitHook lets a caller give up what others need, such as a worker, for as long as a BMC keeps it waiting.
func WithWaitHook(ctx context.Context, hook WaitHook) context.Context {
	return context.WithValue(ctx, waitHookKey{}, hook)
}

// BeginWait calls the context's [WaitHook], if it has one. Whatever can wait for a BMC,
// or for its turn at one, starts with: defer BeginWait(ctx)()
func BeginWait(ctx context.Context) (end func()) {
	if hook, ok := ctx.Value(waitHookKey{}).(WaitHook); ok {
		return hook()
	}
	return func() {}
}
