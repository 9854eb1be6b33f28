package scope

import (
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
	}
	options.LeaderElectionID = s.LeaseName()
	mgr, err := manager.New(config, options)
	if err != nil {
		return nil, nil, err
	}
	return mgr, &Client{
		Reader: Reader{scope: s, source: mgr.GetCache(), scheme: mgr.GetScheme()},
		Live:   Reader{scope: s, source: mgr.GetAPIReader(), scheme: mgr.GetScheme()},
		writer: mgr.GetClient(),
	}, nil
}
