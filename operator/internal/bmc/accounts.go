package bmc

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// Accounts manages the users of a BMC. It cannot reach a host.
type Accounts struct {
	conn  *Conn
	guard Guard
}

// Accounts returns the account controls.
func (c *Conn) Accounts(guard Guard) Accounts { return Accounts{c, guard} }

// Account is a user of a BMC.
type Account struct {
	ID, Role string
	Enabled  bool
	// Expires is zero if the password does not expire.
	Expires time.Time

	uri string
}

// AccountChange is a write to an account. It leaves alone what is empty.
type AccountChange struct {
	UserName *string `json:",omitempty"`
	Password string  `json:",omitempty"`
	Role     string  `json:"RoleId,omitempty"`
	Enabled  *bool   `json:",omitempty"`
}

// IsOwn reports whether the operator itself logs in with this name.
func (a Accounts) IsOwn(name string) bool { return name == a.conn.target.Username }

// Find returns the account with a name, or nil, and the longest password that the BMC takes, or 0 for any.
func (a Accounts) Find(ctx context.Context, name string) (found *Account, longestPassword int, err error) {
	err = a.withAccounts(ctx, func(service *schemas.AccountService, accounts []*schemas.ManagerAccount) error {
		longestPassword = int(service.MaxPasswordLength)
		for _, account := range accounts {
			if account.UserName == name {
				expires, _ := time.Parse(time.RFC3339, account.PasswordExpiration)
				found = &Account{ID: account.ID, Role: account.RoleID, Enabled: account.Enabled, Expires: expires, uri: account.ODataID}
			}
		}
		return nil
	})
	return found, longestPassword, err
}

func (a Accounts) withAccounts(ctx context.Context, operation func(*schemas.AccountService, []*schemas.ManagerAccount) error) error {
	return a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		service, err := client.Service.AccountService()
		if err != nil {
			return err
		}
		if service == nil {
			return &Error{Status: http.StatusNotFound, Message: "the BMC has no account service"}
		}
		accounts, err := service.Accounts()
		if err != nil {
			return err
		}
		return operation(service, accounts)
	})
}

// Create adds an account, or fills an empty slot where the BMC has fixed ones.
func (a Accounts) Create(ctx context.Context, name, password, role string) error {
	return redacted(password, a.withAccounts(ctx, func(service *schemas.AccountService, accounts []*schemas.ManagerAccount) error {
		_, err := service.CreateAccount(name, password, role)
		if !HasStatus(a.conn.classify(err), http.StatusMethodNotAllowed) {
			return err
		}
		// Slot 1 is IPMI's anonymous user.
		free := slices.IndexFunc(accounts, func(slot *schemas.ManagerAccount) bool { return slot.UserName == "" && slot.ID != "1" })
		if free < 0 {
			return refusalf("the BMC has no free account slot")
		}
		return accounts[free].Patch(accounts[free].ODataID, AccountChange{UserName: &name, Password: password, Role: role, Enabled: new(true)})
	}))
}

// Change writes to an account.
func (a Accounts) Change(ctx context.Context, account *Account, change AccountChange) error {
	return redacted(change.Password, a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		current, err := schemas.GetManagerAccount(client, account.uri)
		if err != nil {
			return err
		}
		return current.Patch(account.uri, change)
	}))
}

// Delete removes an account, or empties its slot.
func (a Accounts) Delete(ctx context.Context, account *Account) error {
	err := a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		_, err := client.Delete(account.uri) //nolint:bodyclose // gofish has closed it
		return err
	})
	if HasStatus(err, http.StatusMethodNotAllowed) {
		return a.Change(ctx, account, AccountChange{UserName: new(""), Enabled: new(false)})
	}
	return err
}

// Accepts tries a password with one request, and opens no session. A wrong one counts towards a lockout.
func (a Accounts) Accepts(ctx context.Context, account *Account, name, password string) (accepted bool, err error) {
	err = a.conn.do(ctx, func(*gofish.APIClient) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.conn.target.String()+account.uri, nil)
		if err != nil {
			return err
		}
		request.SetBasicAuth(name, password)
		response, err := a.conn.http.Do(request) //nolint:bodyclose // gofish's helper closes it
		if err != nil {
			return err
		}
		defer schemas.DeferredCleanupHTTPResponse(response)
		// A role without the right to read the account has still logged in.
		switch accepted = response.StatusCode == http.StatusOK || response.StatusCode == http.StatusForbidden; {
		case accepted, response.StatusCode == http.StatusUnauthorized:
			return nil
		default:
			return schemas.ConstructError(response.StatusCode, nil)
		}
	})
	return accepted, err
}
