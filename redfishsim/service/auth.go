package service

import (
	"net/http"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// privilege is what an operation needs. The zero value is any login.
type privilege int

const (
	configureComponents privilege = iota + 1
	configureManager
	configureUsers
)

func (p privilege) heldBy(role machine.Role) bool {
	switch role {
	case machine.Administrator:
		return true
	case machine.Operator:
		return p <= configureComponents
	case machine.ReadOnly:
		return p == 0
	case machine.NoRole:
	}
	return false
}

// Authenticate returns the refusal for a request that needs credentials and
// has no valid ones, and otherwise nil.
func (s *Service) Authenticate(r *Request) *Response {
	if r.isPublic() && !r.expands() {
		return nil
	}
	token := r.Header.Get("X-Auth-Token")
	name, password, isBasic := (&http.Request{Header: r.Header}).BasicAuth()
	if r.isPublic() && token == "" && !isBasic {
		return nil // The links that it may not follow stay links.
	}
	s.machine.Do(func(state *machine.State) {
		if token != "" {
			if session := state.Sessions.Use(token); session != nil {
				r.account = session.Account
			}
		} else if isBasic {
			r.account = state.Accounts.Authenticate(name, password)
		}
	})
	if r.account == nil {
		return s.model.refusal(noValidSession())
	}
	return nil
}

func (r *Request) isPublic() bool {
	return r.resource != nil && (r.resource.public && r.isRead() || r.Op == journal.Login && r.resource.post != nil)
}

// Forbids reports whether the account that [Service.Authenticate] found lacks the
// right to make the request.
func (s *Service) Forbids(r *Request) (forbidden bool) {
	s.machine.Do(func(state *machine.State) {
		c := &call{Request: r, service: s, state: state}
		forbidden = c.exists() && c.authorize() != nil
	})
	return forbidden
}

// authorize returns why the caller may not do this, or nil.
func (c *call) authorize() *message {
	if c.isPublic() {
		return nil
	}
	r := c.resource
	own := r.owns != nil && r.owns(c)
	if c.account.MustChangePassword && !own {
		return passwordChangeRequired(c.model().accountURI(c.account))
	}
	needed := r.writer
	if c.isRead() {
		needed = r.reader
	}
	if !own && !needed.heldBy(c.account.Role) {
		return insufficientPrivilege()
	}
	return nil
}

func (m *Model) accountURI(account *machine.Account) string {
	service := m.tree.Follow(m.root(), "AccountService")
	return document.Child(document.Target(service, "Accounts"), account.ID)
}
