package access

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// IsHeldByMove reports whether a move keeps an object out of work, which it does from the request to drain on.
// The guard goes by [v1alpha1.IsMoving] alone, so that a pass which is under way can finish.
func IsHeldByMove(object metav1.Object) bool {
	return v1alpha1.IsMoving(object) || v1alpha1.IsDraining(object)
}

// passCounts counts the passes that use each holder's connection.
type passCounts struct {
	mu       sync.Mutex // guards byHolder
	byHolder map[string]int
}

func (p *passCounts) add(holder string, change int) (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	count = p.byHolder[holder] + change
	if p.byHolder[holder] = count; count == 0 {
		delete(p.byHolder, holder)
	}
	return count
}

// admit lets a pass use a holder's connection until its context ends. It returns [scope.ErrStale] if the holder is draining.
// The pass is counted before it looks, so [Resolver.Drain] cannot miss one that was admitted.
func (r *Resolver) admit(ctx context.Context, holder client.Object) error {
	name := holderName(holder)
	r.passes.add(name, 1)
	if r.isDrainingInCache(ctx, holder) {
		r.passes.add(name, -1)
		return scope.ErrStale
	}
	context.AfterFunc(ctx, func() { r.passes.add(name, -1) })
	return nil
}

func (r *Resolver) isDrainingInCache(ctx context.Context, holder client.Object) bool {
	cached, err := reread(ctx, r.client.Reader, holder)
	return err == nil && v1alpha1.IsDraining(cached)
}

// Drain reports whether the instance is done with the address that a draining object holds, and does not wait.
// The passes that use its connection end first, so that each request is answered and recorded. Then it logs out.
func (r *Resolver) Drain(ctx context.Context, holder client.Object) bool {
	// New passes go by the cache, which may be behind the caller's version.
	if !r.isDrainingInCache(ctx, holder) || r.passes.add(holderName(holder), 0) > 0 {
		return false
	}
	r.Release(holder)
	return !r.pool.IsLoggingOut(holderName(holder))
}
