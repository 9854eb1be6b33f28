package machine

import (
	"crypto/subtle"
	"errors"
	"slices"
	"strconv"
	"time"
)

// Role is the set of privileges that an account has.
type Role string

// The roles. NoRole is that of an empty slot.
const (
	Administrator Role = "Administrator"
	Operator      Role = "Operator"
	ReadOnly      Role = "ReadOnly"
	NoRole        Role = "None"
)

// MaxAccounts bounds the accounts of one BMC.
const MaxAccounts = 64

// ErrLimit means that there is no room for another account, session,
// subscription or task.
var ErrLimit = errors.New("limit reached")

// AccountPolicy is how a vendor keeps accounts.
type AccountPolicy struct {
	// Slots is the number of accounts that always exist, used or not. Zero
	// means that accounts are created and deleted.
	Slots int `yaml:"slots"`
	// FirstID is the id of the first administrator. Slots below it stay empty.
	FirstID int `yaml:"firstID"`
	// NamedIDs makes the user name the id.
	NamedIDs bool `yaml:"namedIDs"`
	// MinPassword and MaxPassword bound the length of a password that a client
	// sets. A MaxPassword of zero is no bound.
	MinPassword int     `yaml:"minPassword"`
	MaxPassword int     `yaml:"maxPassword"`
	Lockout     Lockout `yaml:"lockout"`
}

// Lockout is what repeated bad logins cause.
type Lockout struct {
	// Threshold is how many bad logins in a row lock an account; zero is never.
	Threshold int `yaml:"threshold"`
	// Duration is how long the lock lasts; zero is until it is lifted. Clients
	// can read it, so it is not scaled.
	Duration time.Duration `yaml:"duration"`
	// Sliding restarts the lock at every attempt, right or wrong.
	Sliding bool `yaml:"sliding"`
}

// User is the part of an account that an administrator sets.
type User struct {
	Name, Password     string
	Role               Role
	Enabled            bool
	MustChangePassword bool
}

// Account is a user of the BMC, or an empty slot.
type Account struct {
	User
	ID     string
	Locked bool
	// Revision counts changes, including those of the password.
	Revision int

	failures int
	unlock   *timer
}

// Accounts are the users of a BMC.
type Accounts struct {
	Policy AccountPolicy
	All    []*Account

	state *State
}

func newAccounts(state *State) Accounts {
	a := Accounts{Policy: state.config.Accounts, state: state}
	admin := User{Name: state.config.Username, Password: state.config.Password, Role: Administrator, Enabled: true}
	if a.Policy.Slots == 0 {
		a.All = []*Account{{User: admin, ID: a.freeID(admin.Name)}}
	}
	for id := 1; id <= a.Policy.Slots; id++ {
		slot := &Account{User: User{Role: NoRole}, ID: strconv.Itoa(id)}
		if id == a.Policy.FirstID {
			slot.User = admin
		}
		a.All = append(a.All, slot)
	}
	return a
}

func (a *Accounts) freeID(name string) string {
	if a.Policy.NamedIDs {
		return name
	}
	id := a.Policy.FirstID
	for a.ByID(strconv.Itoa(id)) != nil {
		id++
	}
	return strconv.Itoa(id)
}

// ByID returns an account or slot, or nil.
func (a *Accounts) ByID(id string) *Account {
	return find(a.All, func(account *Account) bool { return account.ID == id })
}

// ByName returns the account of a user, or nil.
func (a *Accounts) ByName(name string) *Account {
	return find(a.All, func(account *Account) bool { return name != "" && account.Name == name })
}

// Reserved reports whether account is a slot that can never be used.
func (a *Accounts) Reserved(account *Account) bool {
	return a.Policy.Slots > 0 && slices.Index(a.All, account)+1 < a.Policy.FirstID
}

// Create adds an account for a user whose name is free.
func (a *Accounts) Create(user User) (*Account, error) {
	if len(a.All) >= MaxAccounts {
		return nil, ErrLimit
	}
	account := &Account{User: user, ID: a.freeID(user.Name)}
	a.All = append(a.All, account)
	a.state.Logs.Record(ManagerLog, AccountCreated, user.Name)
	return account, nil
}

// Update changes an account. Renaming or disabling it ends its sessions.
func (a *Accounts) Update(account *Account, user User) {
	a.logUpdate(account.User, user)
	if user.Name != account.Name || !user.Enabled {
		a.state.Sessions.closeAllOf(account)
	}
	if user.Name == "" && account.Name != "" {
		user = User{Role: NoRole}
		a.Unlock(account)
	}
	if a.Policy.NamedIDs && a.Policy.Slots == 0 {
		account.ID = user.Name
	}
	account.User = user
	account.Revision++
	a.state.touch()
}

// logUpdate tells a slot that is filled or emptied from an account that is changed.
func (a *Accounts) logUpdate(was, now User) {
	switch {
	case was == now, was.Name == "" && now.Name == "":
	case was.Name == "":
		a.state.Logs.Record(ManagerLog, AccountCreated, now.Name)
	case now.Name == "":
		a.state.Logs.Record(ManagerLog, AccountDeleted, was.Name)
	default:
		a.state.Logs.Record(ManagerLog, AccountChanged, now.Name)
	}
}

// Delete removes an account and ends its sessions.
func (a *Accounts) Delete(account *Account) {
	a.state.Sessions.closeAllOf(account)
	a.state.cancel(account.unlock)
	a.All = without(a.All, account)
	a.state.Logs.Record(ManagerLog, AccountDeleted, account.Name)
}

// SetPolicy changes the rules for the logins and passwords that follow.
func (a *Accounts) SetPolicy(policy AccountPolicy) {
	a.Policy = policy
	a.state.touch()
}

// Authenticate returns the account that the credentials open, or nil. A wrong
// password counts towards a lockout.
func (a *Accounts) Authenticate(name, password string) *Account {
	account := a.ByName(name)
	lockout := a.Policy.Lockout
	switch {
	case account == nil || !account.Enabled:
	case account.Locked:
		if lockout.Sliding {
			a.lock(account)
		}
	case subtle.ConstantTimeCompare([]byte(password), []byte(account.Password)) == 1:
		account.failures = 0
		return account
	default:
		account.failures++
		if lockout.Threshold > 0 && account.failures >= lockout.Threshold {
			a.lock(account)
		}
	}
	return nil
}

func (a *Accounts) lock(account *Account) {
	if !account.Locked {
		a.state.Logs.Record(ManagerLog, AccountLocked, account.Name)
	}
	account.Locked = true
	a.state.cancel(account.unlock)
	if duration := a.Policy.Lockout.Duration; duration > 0 {
		account.unlock = a.state.schedule(duration, func() { a.Unlock(account) })
	}
	a.state.touch()
}

// Unlock lifts a lockout.
func (a *Accounts) Unlock(account *Account) {
	a.state.cancel(account.unlock)
	account.Locked, account.failures = false, 0
	a.state.touch()
}

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

func without[T any](items []*T, unwanted *T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == unwanted })
}
