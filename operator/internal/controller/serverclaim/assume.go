package serverclaim

import (
	"slices"
	"strings"
	"sync"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// assumeCache counts a Server as taken once a claim has gone for it. Otherwise claims that arrive together
// would all go for the first, which the informer shows as free for a while after it is taken.
type assumeCache struct {
	mu sync.Mutex // guards picked
	// picked maps the name of a Server that looks free to the version of it that a claim went for.
	picked map[string]string
}

// pick returns the first Server by name that no claim has gone for, or else the first.
func (c *assumeCache) pick(free []v1alpha1.Server) *v1alpha1.Server {
	c.mu.Lock()
	defer c.mu.Unlock()
	stillPicked := map[string]string{}
	for _, server := range free {
		if c.picked[server.Name] == server.ResourceVersion {
			stillPicked[server.Name] = server.ResourceVersion
		}
	}
	if len(stillPicked) < len(free) {
		free = slices.DeleteFunc(slices.Clone(free), func(server v1alpha1.Server) bool { return stillPicked[server.Name] != "" })
	}
	chosen := slices.MinFunc(free, func(a, b v1alpha1.Server) int { return strings.Compare(a.Name, b.Name) })
	stillPicked[chosen.Name] = chosen.ResourceVersion
	c.picked = stillPicked
	return &chosen
}
