package service

import (
	"fmt"
	"maps"
	"strings"
	"sync/atomic"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// hardware is the identity that a BMC has now, which changes when parts are replaced.
type hardware struct {
	first identity
	// replaced is nil until then.
	replaced atomic.Pointer[identity]
	// replacements numbers them. The machine's lock guards it.
	replacements int
}

func (s *Service) identity() identity {
	if id := s.hardware.replaced.Load(); id != nil {
		return *id
	}
	return s.hardware.first
}

func (h *hardware) nextMark() string {
	h.replacements++
	return fmt.Sprintf(" replacement %d ", h.replacements)
}

// Replace puts another machine of the same model in this one's place. Only the administrator's password stays.
func (s *Service) Replace() {
	s.machine.Do(func(state *machine.State) {
		s.hardware.replaced.Store(&identity{machine: s.hardware.first.machine + s.hardware.nextMark()})
		state.Replace()
	})
}

// ReplaceBoard gives a host a new UUID, serial number and MAC addresses, and the
// settings of a new board. It is for use inside [machine.Machine.Do].
func (s *Service) ReplaceBoard(host *machine.System) {
	id, mark := s.identity(), s.hardware.nextMark()
	boards := map[string]string{}
	maps.Copy(boards, id.boards)
	for _, label := range s.model.boardLabels(host.Index) {
		boards[strings.ToLower(label)] = mark
	}
	s.hardware.replaced.Store(&identity{machine: id.machine, boards: boards})
	host.ReplaceBoard()
}

// Restore puts the BMC back as it started, with the parts that it had then.
func (s *Service) Restore() {
	s.machine.Do(func(*machine.State) {
		s.hardware.replaced.Store(nil)
		s.hardware.replacements = 0
	})
	s.machine.Restore()
}

// boardLabels returns the labels of what identifies a system and its network interfaces. Its drives and memory move to the new board.
func (m *Model) boardLabels(index int) []string {
	system := m.systems[index]
	labels, body := []string{system.uuidLabel, system.macLabel}, m.tree.At(system.uri)
	for _, part := range append(m.tree.Members(m.tree.Follow(body, "EthernetInterfaces")), body) {
		document.Rewrite(part, func(name string, value any) (any, bool) {
			if derivationOf(name, value) != nil {
				labels = append(labels, value.(string))
			}
			return nil, false
		})
	}
	return labels
}

// Systems returns the number of hosts behind a BMC of this model.
func (m *Model) Systems() int { return len(m.systems) }
