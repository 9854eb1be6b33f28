package bmc

import (
	"crypto/sha256"
	"sync"

	"k8s.io/utils/lru"
)

// cachedRegistries is how many different registries a pool remembers. A connection keeps its own in any case.
const cachedRegistries = 16

// registryCache lets BMCs that send the same registry share one parsed copy, which nobody may change.
// It goes by the content, and so saves no request: a BMC is not trusted to speak for another of its model,
// and Dell's registry follows the values of its host.
type registryCache struct {
	mu       sync.Mutex // makes the BMCs that send one registry at once wait for its first parse
	byDigest *lru.Cache
}

func newRegistryCache() *registryCache { return &registryCache{byDigest: lru.New(cachedRegistries)} }

func (c *registryCache) parse(body []byte) (Registry, error) {
	digest := sha256.Sum256(body)
	c.mu.Lock()
	defer c.mu.Unlock()
	if registry, known := c.byDigest.Get(digest); known {
		return registry.(Registry), nil
	}
	registry, err := parseRegistry(body)
	if err == nil {
		c.byDigest.Add(digest, registry)
	}
	return registry, err
}
