package machine

// Replace puts a new machine in this one's place: it is as [New] made it, but for the
// administrator's password. It is for use inside [Machine.Do].
func (s *State) Replace() {
	if s.closed {
		return
	}
	password := s.config.Password
	if account := s.Accounts.ByName(s.config.Username); account != nil {
		password = account.Password
	}
	s.stopTimers()
	s.start(s.machine, s.config)
	s.Accounts.ByName(s.config.Username).Password = password
	s.touch()
}

// EndSessions closes every session.
func (s *State) EndSessions() {
	for len(s.Sessions.All) > 0 {
		s.Sessions.Close(s.Sessions.All[0])
	}
}

// SetPassword gives an account another password, whatever the policy says, and ends its sessions.
func (a *Accounts) SetPassword(account *Account, password string) {
	user := account.User
	user.Password = password
	a.state.Sessions.closeAllOf(account)
	a.Update(account, user)
}

// ReplaceBoard gives the host the BIOS values and boot settings of a new board. Its power stays as it is.
func (s *System) ReplaceBoard() {
	s.BIOS.Discard()
	s.BIOS.changed = nil
	s.SetBoot(s.config.Boot)
	s.SetSecureBoot(s.config.SecureBoot)
}

// Touch records a change of something that the machine's owner keeps beside it, so that [Hooks.Changed] is called.
func (s *State) Touch() { s.touch() }
