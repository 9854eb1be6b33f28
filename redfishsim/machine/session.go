package machine

import (
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"strconv"
	"time"
)

// SessionPolicy is how a vendor keeps sessions.
type SessionPolicy struct {
	// Timeout ends an idle session. Clients can read it, so it is not scaled.
	Timeout time.Duration `yaml:"timeout"`
	// Limit is how many sessions can be open at once.
	Limit int `yaml:"limit"`
}

// Session is one login.
type Session struct {
	ID, Token string
	Account   *Account
	// Sender is who logged in.
	Sender string
	Opened time.Time
	// TokenDelivered is false until the token has been sent to a live client.
	TokenDelivered bool

	used   time.Time
	expiry *timer
}

// Sessions are the open logins of a BMC.
type Sessions struct {
	Policy SessionPolicy
	All    []*Session

	state  *State
	lastID int
}

// Open starts a session for an authenticated account.
func (s *Sessions) Open(account *Account, sender string) (*Session, error) {
	if len(s.All) >= s.Policy.Limit {
		return nil, ErrLimit
	}
	s.lastID++
	now := s.state.Now()
	session := &Session{
		ID: strconv.Itoa(s.lastID), Token: rand.Text(), Account: account, Sender: sender, Opened: now, used: now,
	}
	s.All = append(s.All, session)
	s.expire(session)
	s.state.touch()
	return session, nil
}

// expire closes a session that has been idle for too long, or else looks again
// when it could be. Using a session therefore costs no timer.
func (s *Sessions) expire(session *Session) {
	s.state.cancel(session.expiry)
	left := s.Policy.Timeout - s.state.Now().Sub(session.used)
	if left <= 0 {
		s.Close(session)
		return
	}
	session.expiry = s.state.schedule(left, func() { s.expire(session) })
}

// Use returns the session that token belongs to, or nil, and keeps it alive.
func (s *Sessions) Use(token string) *Session {
	session := find(s.All, func(session *Session) bool {
		return subtle.ConstantTimeCompare([]byte(session.Token), []byte(token)) == 1
	})
	if session != nil {
		session.used = s.state.Now()
	}
	return session
}

// ByID returns an open session, or nil.
func (s *Sessions) ByID(id string) *Session {
	return find(s.All, func(session *Session) bool { return session.ID == id })
}

// SetDelivered records whether the client has been given the session's token.
func (s *Sessions) SetDelivered(session *Session, delivered bool) {
	session.TokenDelivered = delivered
	s.state.touch()
}

// SetTimeout changes the timeout, for the open sessions too.
func (s *Sessions) SetTimeout(timeout time.Duration) {
	s.Policy.Timeout = timeout
	for _, session := range slices.Clone(s.All) {
		s.expire(session)
	}
	s.state.touch()
}

// Close ends a session.
func (s *Sessions) Close(session *Session) {
	s.state.cancel(session.expiry)
	s.All = without(s.All, session)
	s.state.touch()
}

// closeAllOf ends an account's sessions and event streams.
func (s *Sessions) closeAllOf(account *Account) {
	s.state.Events.closeStreamsOf(account)
	for _, session := range slices.Clone(s.All) {
		if session.Account == account {
			s.Close(session)
		}
	}
}
