package redfishsim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// catalog builds each model once, however many BMCs are of its kind.
type catalog struct {
	mu     sync.Mutex // guards models
	models map[modelKey]*service.Model
}

type modelKey struct {
	profile, quirks string
	systems         int
}

// check returns the model of a valid spec.
func (c *catalog) check(s Spec) (*service.Model, error) {
	problems := s.checkFields()
	s.Systems = min(s.Systems, MaxSystems)
	model, err := c.model(s)
	if err == nil {
		err = model.Check(s.config())
	}
	return model, errors.Join(problems, err)
}

func (c *catalog) model(s Spec) (*service.Model, error) {
	key := modelKey{s.Profile, strings.Join(slices.Sorted(slices.Values(s.Quirks)), "\n"), max(s.Systems, 1)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if model, ok := c.models[key]; ok {
		return model, nil
	}
	model, err := buildModel(s)
	if err != nil {
		return nil, err
	}
	if c.models == nil {
		c.models = map[modelKey]*service.Model{}
	}
	c.models[key] = model
	return model, nil
}

func buildModel(s Spec) (*service.Model, error) {
	p, err := profile.Load(s.Profile)
	if err != nil {
		return nil, err
	}
	if p, err = p.WithQuirks(s.Quirks...); err != nil {
		return nil, err
	}
	model, err := service.NewModel(p, p.Tree(max(s.Systems, 1)))
	if err != nil {
		return nil, fmt.Errorf("profile %s: %w", s.Profile, err)
	}
	return model, nil
}
