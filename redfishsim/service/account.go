package service

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (m *Model) bindAccounts() {
	service := m.tree.Follow(m.root(), "AccountService")
	accounts := m.tree.Follow(service, "Accounts")
	if accounts == nil {
		return
	}
	if m.isCapture() {
		m.adoptAccountPolicy(service)
	}
	m.at(service).gains("MinPasswordLength")
	m.at(service).writer = configureUsers
	m.at(service).addView(showAccountPolicy)
	m.at(service).addEdit(offerAccountPolicy)

	collection := m.at(accounts)
	collection.op, collection.writer = journal.WriteAccount, configureUsers
	member := m.bindCollection(collection, func(c *call) []string {
		return idsOf(c.state.Accounts.All, func(a *machine.Account) string { return a.ID })
	})
	member.body = document.Object{
		"@odata.type": "#ManagerAccount.v1_12_0.ManagerAccount", "Name": "Account",
		"AccountTypes": []any{"Redfish"}, "Password": nil,
	}
	member.reader = configureUsers
	member.owns = ownsAccount
	member.secretVersion = func(c *call) string { return strconv.Itoa(c.namedAccount().Revision) }
	roles := m.tree.Follow(service, "Roles")
	member.addView(func(c *call, body document.Object) { showAccount(c, body, roles) })
	member.addEdit(offerAccount)
	if m.profile.Accounts.Slots == 0 {
		collection.post = func(c *call) *Response { return createAccount(c, member) }
		member.remove = deleteAccount
	}
}

// namedAccount returns the account that the request's URI names.
func (c *call) namedAccount() *machine.Account { return c.state.Accounts.ByID(c.id) }

// AccountOf returns the user name of the account that a write's path leads to, or nothing.
func (s *Service) AccountOf(r *Request) (name string) {
	if r.Op != journal.WriteAccount || r.id == "" {
		return ""
	}
	s.machine.Do(func(state *machine.State) {
		if account := state.Accounts.ByID(r.id); account != nil {
			name = account.Name
		}
	})
	return name
}

// ownsAccount lets everyone read their account and change its password.
func ownsAccount(c *call) bool {
	for name := range c.Body {
		if name != "Password" && !strings.Contains(name, "@") {
			return false
		}
	}
	return c.namedAccount() == c.account && (c.isRead() || c.Method == http.MethodPatch)
}

// adoptAccountPolicy enforces the rules that a captured service shows.
func (m *Model) adoptAccountPolicy(service document.Object) {
	own, vendor := &m.accounts, m.captured.vendor.Accounts
	adopt(&own.MinPassword, vendor.MinPassword, service["MinPasswordLength"], 1)
	adopt(&own.MaxPassword, vendor.MaxPassword, service["MaxPasswordLength"], 1)
	if own.Lockout == vendor.Lockout {
		adopt(&own.Lockout.Threshold, vendor.Lockout.Threshold, service["AccountLockoutThreshold"], 1)
		adopt(&own.Lockout.Duration, vendor.Lockout.Duration, service["AccountLockoutDuration"], time.Second)
	}
	if own.MaxPassword < own.MinPassword {
		own.MaxPassword = 0
	}
}

func showAccountPolicy(c *call, body document.Object) {
	policy := c.state.Accounts.Policy
	showNumber(c, body, "MinPasswordLength", policy.MinPassword, c.model().accounts.MinPassword)
	if policy.MaxPassword > 0 {
		showNumber(c, body, "MaxPasswordLength", policy.MaxPassword, c.model().accounts.MaxPassword)
	} else if c.resource.reply == nil {
		delete(body, "MaxPasswordLength")
	}
	if has(body, "AccountLockoutThreshold") || policy.Lockout.Threshold > 0 {
		initial := c.model().accounts.Lockout
		showNumber(c, body, "AccountLockoutThreshold", policy.Lockout.Threshold, initial.Threshold)
		showNumber(c, body, "AccountLockoutDuration", int(policy.Lockout.Duration.Seconds()), int(initial.Duration.Seconds()))
	}
}

func offerAccountPolicy(c *call, e *edit) {
	policy := c.state.Accounts.Policy
	longest := policy.MaxPassword
	if longest == 0 {
		longest = maxTextLength
	}
	writable := fields{"MinPasswordLength": intField(&policy.MinPassword, 0, longest)}
	if has(c.resource.body, "AccountLockoutThreshold") {
		writable["AccountLockoutThreshold"] = intField(&policy.Lockout.Threshold, 0, 255)
		writable["AccountLockoutDuration"] = durationField(&policy.Lockout.Duration, time.Second, 0)
	}
	e.offer(writable, func() { c.state.Accounts.SetPolicy(policy) })
}

func showAccount(c *call, body, roles document.Object) {
	account := c.namedAccount()
	body["UserName"], body["RoleId"], body["Enabled"] = account.Name, account.Role, account.Enabled
	body["Locked"], body["PasswordChangeRequired"] = account.Locked, account.MustChangePassword
	if role := c.model().tree.Bodies.At(document.Child(document.URI(roles), string(account.Role))); role != nil {
		set(body, document.Link(document.URI(role)), "Links", "Role")
	}
}

// userName keeps a name usable in a URI and in Basic authentication.
var userName = regexp.MustCompile(`^\w[\w.@-]{0,63}$`)

// ValidUserName reports whether an account can have that name.
func ValidUserName(name string) bool { return userName.MatchString(name) }

func userFields(user *machine.User, policy machine.AccountPolicy) fields {
	roles := []string{"Administrator", "Operator", "ReadOnly"}
	hasSlots := policy.Slots > 0
	if hasSlots {
		roles = append(roles, string(machine.NoRole))
	}
	return fields{
		"UserName": textField(&user.Name).then(func() *flaw {
			if ValidUserName(user.Name) || hasSlots && user.Name == "" {
				return nil
			}
			return badFormat("it must be 1 to 64 letters, digits or any of _ . @ -")
		}),
		"Password": textField(&user.Password).then(func() *flaw {
			switch length := utf8.RuneCountInString(user.Password); {
			case length < policy.MinPassword:
				return badFormat(fmt.Sprintf("it must have at least %d characters", policy.MinPassword))
			case policy.MaxPassword > 0 && length > policy.MaxPassword:
				return badFormat(fmt.Sprintf("it must have at most %d characters", policy.MaxPassword))
			}
			return nil
		}),
		"RoleId":                 choiceField(&user.Role, roles...),
		"Enabled":                boolField(&user.Enabled),
		"PasswordChangeRequired": boolField(&user.MustChangePassword),
	}
}

func createAccount(c *call, member *resource) *Response {
	accounts := &c.state.Accounts
	user := machine.User{Enabled: true}
	if problems := c.properties(userFields(&user, accounts.Policy), "UserName", "Password", "RoleId"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	if accounts.ByName(user.Name) != nil {
		return c.refuse(alreadyExists("ManagerAccount", "UserName", user.Name))
	}
	account, err := accounts.Create(user)
	if err != nil {
		return c.refuse(limitReached(machine.MaxAccounts))
	}
	return c.created(member, account.ID)
}

func offerAccount(c *call, e *edit) {
	accounts, account := &c.state.Accounts, c.namedAccount()
	if accounts.Reserved(account) {
		return
	}
	user := account.User
	var locked bool
	writable := userFields(&user, accounts.Policy)
	writable["Locked"] = boolField(&locked).then(func() *flaw {
		if locked {
			return notInList([]string{"false"})
		}
		return nil
	})
	e.check(func() *message {
		if other := accounts.ByName(user.Name); other != nil && other != account {
			return alreadyExists("ManagerAccount", "UserName", user.Name)
		}
		return keepAnAdministrator(accounts, account, user)
	})
	e.offer(writable, func() {
		if e.writes("Password") && !e.writes("PasswordChangeRequired") {
			user.MustChangePassword = false
		}
		if e.writes("Locked") {
			accounts.Unlock(account)
		}
		accounts.Update(account, user)
		c.id = account.ID // Where the id is the name, the reply shows the new one.
	})
}

func deleteAccount(c *call) *Response {
	if problem := keepAnAdministrator(&c.state.Accounts, c.namedAccount(), machine.User{}); problem != nil {
		return c.refuse(problem)
	}
	c.state.Accounts.Delete(c.namedAccount())
	return noContent()
}

// keepAnAdministrator refuses a change of account that would leave nobody in charge.
func keepAnAdministrator(accounts *machine.Accounts, account *machine.Account, changed machine.User) *message {
	inCharge := func(user machine.User) bool {
		return user.Name != "" && user.Enabled && user.Role == machine.Administrator
	}
	if inCharge(changed) || slices.ContainsFunc(accounts.All, func(other *machine.Account) bool { return other != account && inCharge(other.User) }) {
		return nil
	}
	return inUse("it is the last enabled administrator")
}
