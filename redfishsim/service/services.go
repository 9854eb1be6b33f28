package service

// bindServices gives state to what lies beyond systems, managers, accounts and sessions.
func (m *Model) bindServices() {
	m.bindEvents()
	m.bindTasks()
	m.bindUpdate()
}
