package redfishsim

import (
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/redfishsim/mockup"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// catalog builds each model once, however many BMCs are of its kind.
type catalog struct {
	// logger, unless nil, is told of the files that a capture has to do without.
	logger *slog.Logger
	models map[modelKey]*service.Model
}

type modelKey struct {
	profile, profileText, mockup, quirks string
	systems                              int
}

// check returns the model of a valid spec.
func (c *catalog) check(s Spec) (*service.Model, error) {
	problems := s.checkFields()
	s.Systems = max(1, min(s.Systems, MaxSystems))
	model, err := c.model(s)
	if err == nil {
		if err = model.Check(s.config()); err != nil {
			err = &specError{"bios", err}
		}
	}
	return model, errors.Join(problems, err)
}

func (c *catalog) model(s Spec) (*service.Model, error) {
	key := modelKey{s.Profile, s.ProfileText, s.Mockup, strings.Join(slices.Sorted(slices.Values(s.Quirks)), "\n"), s.Systems}
	if model, ok := c.models[key]; ok {
		return model, nil
	}
	model, err := c.build(s)
	if err != nil {
		return nil, err
	}
	if c.models == nil {
		c.models = map[modelKey]*service.Model{}
	}
	c.models[key] = model
	return model, nil
}

func (s Spec) loadProfile() (*profile.Profile, error) {
	if s.ProfileText == "" {
		return profile.Load(s.Profile)
	}
	file, err := yamlfile.Parse(s.Profile, []byte(s.ProfileText))
	if err != nil {
		return nil, err
	}
	return profile.FromFile(file)
}

func (c *catalog) build(s Spec) (*service.Model, error) {
	p, err := s.loadProfile()
	if err != nil {
		return nil, &specError{"profile", err}
	}
	if p, err = p.WithQuirks(s.Quirks...); err != nil {
		return nil, &specError{"quirks", err}
	}
	key, source, tree := "profile", s.Profile, p.Tree(s.Systems)
	if s.Mockup != "" {
		capture, err := mockup.Load(s.Mockup)
		if err != nil {
			return nil, &specError{"mockup", err}
		}
		if c.logger != nil && len(capture.Skipped) > 0 {
			c.logger.Warn("Left unreadable files out of a mockup", "mockup", s.Mockup, "count", len(capture.Skipped), "first", capture.Skipped[0])
		}
		capture.Complete(tree)
		key, source, tree = "mockup", s.Mockup, capture.Tree
	}
	model, err := service.NewModel(p, tree)
	if err != nil {
		return nil, problemf(key, "%s %s: %w", key, source, err)
	}
	return model, nil
}
