package redfishsim

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// catalog builds each model once, however many BMCs are of its kind.
type catalog struct {
	// logger is set in a running fleet. It is told what a capture lacks.
	logger *slog.Logger
	// models and captures remember failures only without a logger: a
	// running fleet may be asked again once a file has been mended.
	models   memo[modelKey, *service.Model]
	captures memo[string, *capture.Capture]
}

type modelKey struct {
	profile, profileText, mockup, quirks, add string
	systems                                   int
}

func keyOfModel(s Spec) modelKey {
	set := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n")
	}
	return modelKey{s.Profile, s.ProfileText, s.Mockup, set(s.Quirks), set(s.Add), s.Systems}
}

// memo remembers the results of a function.
type memo[K comparable, V any] map[K]func() (V, error)

func (m *memo[K, V]) get(key K, keepFailure bool, compute func() (V, error)) (V, error) {
	if *m == nil {
		*m = memo[K, V]{}
	}
	if (*m)[key] == nil {
		(*m)[key] = sync.OnceValues(compute)
	}
	value, err := (*m)[key]()
	if err != nil && !keepFailure {
		delete(*m, key)
	}
	return value, err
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
	return c.models.get(keyOfModel(s), c.logger == nil, func() (*service.Model, error) { return c.build(s) })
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
	if s.Mockup != "" {
		return c.buildCaptured(s, p)
	}
	model, err := service.NewModel(p, p.Tree(s.Systems))
	if err != nil {
		return nil, problemf("profile", "profile %s: %w", s.Profile, err)
	}
	return model, nil
}

func (c *catalog) capture(path string) (*capture.Capture, error) {
	return c.captures.get(path, c.logger == nil, func() (*capture.Capture, error) { return capture.Read(path) })
}

func (c *catalog) buildCaptured(s Spec, p *profile.Profile) (*service.Model, error) {
	captured, err := c.capture(s.Mockup)
	if err != nil {
		return nil, &specError{"mockup", err}
	}
	model, err := service.NewCapturedModel(p, captured, s.Add)
	if err != nil {
		if c.logger != nil {
			delete(c.captures, s.Mockup)
		}
		return nil, problemf("mockup", "mockup %s: %w", s.Mockup, err)
	}
	if malformed := captured.Malformed; c.logger != nil && len(malformed) > 0 {
		c.logger.Warn("A mockup has files that are not JSON objects, which are served as they are",
			"mockup", s.Mockup, "count", len(malformed), "first", malformed[0])
	}
	if lacking := model.Lacking(); c.logger != nil && len(lacking) > 0 {
		c.logger.Info("A mockup is served without what it lacks; ask for it with add", "mockup", s.Mockup, "lacks", lacking)
	}
	return model, nil
}
