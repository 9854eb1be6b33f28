package scope

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// NewManager returns a manager that sees only the scope, and the client that its controllers must use.
// It replaces the cache options: a per-kind setting there could switch the selector off.
func (s *Scope) NewManager(config *rest.Config, options manager.Options) (manager.Manager, *Client, error) {
	options.Cache = cache.Options{
		DefaultLabelSelector: s.selector,
		DefaultTransform:     cache.TransformStripManagedFields(),
		NewInformer:          s.newInformer,
	}
	options.LeaderElectionID = s.LeaseName()
	var lead *leadership
	if options.LeaderElection {
		var err error
		lease := metav1.ObjectMeta{Namespace: options.LeaderElectionNamespace, Name: options.LeaderElectionID}
		if lead, err = newLeadership(config, lease, *options.RenewDeadline); err != nil {
			return nil, nil, err
		}
		options.LeaderElectionResourceLockInterface = lead
	}
	mgr, err := manager.New(config, options)
	if err != nil {
		return nil, nil, err
	}
	return mgr, &Client{
		Reader:     Reader{scope: s, source: mgr.GetCache()},
		Live:       Reader{scope: s, source: secretFilter{mgr.GetAPIReader(), s.selector}, unsifted: s.decidesInClient()},
		writer:     mgr.GetClient(),
		leadership: lead,
	}, nil
}

// AwaitCaches reports whether a manager's caches filled before the context ended.
func AwaitCaches(ctx context.Context, mgr manager.Manager) bool {
	return mgr.GetCache().WaitForCacheSync(ctx)
}
