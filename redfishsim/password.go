package redfishsim

import "github.com/bmclab-dev/bmclab/redfishsim/machine"

// HasPassword reports whether an account has a password. It is no login, so it cannot lock the account.
func (b *BMC) HasPassword(user, password string) (has bool) {
	b.service.Machine().Do(func(state *machine.State) {
		account := state.Accounts.ByName(user)
		has = account != nil && account.Password == password
	})
	return has
}
