package service

import "sync/atomic"

// hardware is the identity that a BMC has now, which changes when parts are replaced.
type hardware struct {
	first identity
	// replaced is nil until then.
	replaced atomic.Pointer[identity]
}

func (s *Service) identity() identity {
	if id := s.hardware.replaced.Load(); id != nil {
		return *id
	}
	return s.hardware.first
}
