package service

import (
	"cmp"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (m *Model) bindSessions() {
	service := m.tree.Follow(m.root(), "SessionService")
	sessions := m.tree.Follow(service, "Sessions")
	if sessions == nil {
		return
	}
	m.bindSessionTimeout(m.at(service))
	m.bindSessionCollection(m.at(sessions))

	// Clients log in where the root says, which need not be where the service does.
	linked := m.tree.Follow(m.root(), "Links", "Sessions")
	switch {
	case linked == nil || !m.isCapture():
		set(m.root(), document.Link(document.Target(service, "Sessions")), "Links", "Sessions")
	case m.at(linked) != m.at(sessions):
		m.bindSessionCollection(m.at(linked))
	}
}

func (m *Model) bindSessionTimeout(service *resource) {
	const name = "SessionTimeout"
	unit := m.profile.Protocol.SessionTimeoutUnit
	if service.reply != nil {
		if has(m.root(), "Oem", "Hpe") || has(m.root(), "Oem", "Hp") {
			unit = time.Minute // iLO counts minutes, whichever profile it is served with.
		}
		adopt(&m.sessions.Timeout, m.captured.vendor.Sessions.Timeout, service.body[name], unit)
		m.sessions.Timeout = cmp.Or(m.sessions.Timeout, m.profile.Sessions.Timeout)
	}
	service.gains(name)
	service.addView(func(c *call, body document.Object) {
		showNumber(c, body, name, int(c.state.Sessions.Policy.Timeout/unit), int(m.sessions.Timeout/unit))
	})
	service.addEdit(func(c *call, e *edit) {
		timeout := c.state.Sessions.Policy.Timeout
		e.offer(fields{name: durationField(&timeout, unit, 30*time.Second)}, func() { c.state.Sessions.SetTimeout(timeout) })
	})
}

func (m *Model) bindSessionCollection(collection *resource) {
	collection.op = journal.Login
	member := m.bindCollection(collection, func(c *call) []string {
		return idsOf(c.state.Sessions.All, func(s *machine.Session) string { return s.ID })
	})
	collection.post = func(c *call) *Response { return login(c, member) }

	member.body = document.Object{
		"@odata.type": "#Session.v1_7_0.Session", "Name": "Session", "SessionType": "Redfish", "Password": nil,
	}
	member.reader = configureManager
	member.owns = func(c *call) bool { return c.state.Sessions.ByID(c.id).Account == c.account }
	member.addView(func(c *call, body document.Object) {
		session := c.state.Sessions.ByID(c.id)
		body["UserName"], body["CreatedTime"] = session.Account.Name, timestamp(session.Opened)
	})
	member.remove = func(c *call) *Response {
		c.state.Sessions.Close(c.state.Sessions.ByID(c.id))
		return noContent()
	}
}

func login(c *call, member *resource) *Response {
	var name, password string
	known := fields{"UserName": textField(&name), "Password": textField(&password)}
	if problems := c.properties(known, "UserName", "Password"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	account := c.state.Accounts.Authenticate(name, password)
	if account == nil {
		return c.refuse(noValidSession())
	}
	session, err := c.state.Sessions.Open(account, c.Sender)
	if err != nil {
		return c.refuse(sessionLimit(c.state.Sessions.Policy.Limit))
	}
	var notes []*message
	if account.MustChangePassword {
		notes = append(notes, passwordChangeRequired(c.model().accountURI(account)))
	}
	reply := c.created(member, session.ID, notes...)
	reply.session = session
	return reply
}
