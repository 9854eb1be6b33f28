package bmc

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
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
	ID string
	// Role is empty if the BMC does not show it.
	Role    string
	Enabled bool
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

// accountService has the properties of an AccountService that gofish keeps to itself.
type accountService struct {
	MaxPasswordLength int
	Accounts          schemas.Link
}

// accountResource is a ManagerAccount. gofish's type takes an absent Enabled, as on iLO, for false.
type accountResource struct {
	URI string `json:"@odata.id"`

	ID, UserName, RoleID, PasswordExpiration string

	Enabled *bool
}

func (r *accountResource) isEnabled() bool { return r.Enabled == nil || *r.Enabled }

// Find returns the account with a name, or nil, and the longest password that the BMC takes, or 0 for any.
func (a Accounts) Find(ctx context.Context, name string) (found *Account, longestPassword int, err error) {
	err = a.withAccounts(ctx, func(_ *gofish.APIClient, service accountService, accounts []*accountResource) error {
		longestPassword = max(service.MaxPasswordLength, 0)
		for _, account := range accounts {
			if account.UserName == name {
				expires, _ := time.Parse(time.RFC3339, account.PasswordExpiration)
				found = &Account{ID: clip(account.ID), Role: account.RoleID, Enabled: account.isEnabled(), Expires: expires, uri: account.URI}
			}
		}
		return nil
	})
	return found, longestPassword, err
}

func (a Accounts) withAccounts(ctx context.Context, operation func(*gofish.APIClient, accountService, []*accountResource) error) error {
	return a.conn.do(ctx, func(client *gofish.APIClient) error {
		if a.conn.root.AccountService == "" {
			return &Error{Status: http.StatusNotFound, Message: "the BMC has no account service"}
		}
		var service accountService
		if _, err := getJSON(client, a.conn.root.AccountService.String(), &service); err != nil {
			return err
		}
		accounts, err := readMembers[accountResource](a.conn, client, service.Accounts)
		if err != nil {
			return err
		}
		return operation(client, service, accounts)
	})
}

// Create adds an account, or fills an empty slot where the BMC has fixed ones.
func (a Accounts) Create(ctx context.Context, name, password, role string) error {
	return redacted(password, a.withAccounts(withGuard(ctx, a.guard), func(client *gofish.APIClient, service accountService, accounts []*accountResource) error {
		account := AccountChange{UserName: &name, Password: password, Role: role, Enabled: new(true)}
		// Slot 1 is IPMI's anonymous user.
		free := slices.IndexFunc(accounts, func(slot *accountResource) bool { return slot.UserName == "" && slot.ID != "1" })
		fillSlot := func() error {
			if free < 0 {
				return refusalf("the BMC has no free account slot")
			}
			_, err := a.conn.patch(client, accounts[free].URI, account, awaitTask)
			return err
		}
		// With the slot in it, the request differs once a slot is freed.
		return a.conn.withBackoff(idOf(ctx, account, free, len(accounts)), func() error {
			post := func() error { return a.post(client, service.Accounts.String(), account) }
			return a.conn.tryForms("new account", isNotAllowed, form{"POST", post}, form{"slot", fillSlot})
		})
	}))
}

func isNotAllowed(failure *Error) bool {
	return HasStatus(failure, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

// post tries again without Enabled, which iLO does not know, unless the refusal is about another property.
func (a Accounts) post(client *gofish.APIClient, collection string, account AccountChange) error {
	tags, err := getJSON(client, collection, &struct{}{})
	if err != nil {
		return err
	}
	with := func(enabled *bool) func() error {
		return func() error {
			account.Enabled = enabled
			_, err := a.conn.send(client, write{method: http.MethodPost, uri: collection, body: account, tags: tags})
			return err
		}
	}
	return a.conn.tryForms("Enabled in a new account", func(failure *Error) bool {
		return failure.Status == http.StatusBadRequest &&
			(strings.Contains(failure.Message, "Enabled") || !otherProperty.MatchString(failure.Message))
	}, form{"with", with(new(true))}, form{"without", with(nil)})
}

var otherProperty = regexp.MustCompile(`(?i)password|user ?name|role|already exists`)

// Change writes to an account. It leaves Enabled out where the account has no such property, or has that value.
func (a Accounts) Change(ctx context.Context, account *Account, change AccountChange) error {
	return redacted(change.Password, a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		return a.conn.withBackoff(idOf(ctx, account.uri, change), func() error { return a.change(client, account.uri, change) })
	}))
}

// SetRole enables an account with a role. The password, which must be the one in force, goes along only if the BMC
// refuses a role without it, as iDRAC is said to.
func (a Accounts) SetRole(ctx context.Context, account *Account, role, password string) error {
	return redacted(password, a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		with := func(password string) func() error {
			return func() error {
				return a.change(client, account.uri, AccountChange{Role: role, Password: password, Enabled: new(true)})
			}
		}
		return a.conn.withBackoff(idOf(ctx, account.uri, role), func() error {
			return a.conn.tryForms("password with a role", isRejected, form{"without", with("")}, form{"with", with(password)})
		})
	}))
}

// change reads a role back. A password is read back by a login.
func (a Accounts) change(client *gofish.APIClient, uri string, change AccountChange) error {
	var before, after accountResource
	tags, err := getJSON(client, uri, &before)
	if err != nil {
		return err
	}
	if change.Enabled != nil && (before.Enabled == nil || *before.Enabled == *change.Enabled) {
		change.Enabled = nil
	}
	answer, err := a.conn.send(client, write{method: http.MethodPatch, uri: uri, body: change, tags: tags})
	if err != nil || change.Role == "" {
		return err
	}
	if _, err := getJSON(client, uri, &after); err != nil {
		return a.conn.afterStart(err)
	}
	if after.RoleID != "" && after.RoleID != change.Role || !after.isEnabled() {
		return answer.notKept("the change of the account")
	}
	return nil
}

// Delete removes an account, or empties its slot.
func (a Accounts) Delete(ctx context.Context, account *Account) error {
	return a.conn.do(withGuard(ctx, a.guard), func(client *gofish.APIClient) error {
		remove := func() error {
			_, err := client.Delete(pathOf(account.uri)) //nolint:bodyclose // gofish has closed it
			return err
		}
		empty := func() error {
			return a.change(client, account.uri, AccountChange{UserName: new(""), Enabled: new(false)})
		}
		return a.conn.withBackoff(idOf(ctx, account.uri, http.MethodDelete), func() error {
			return a.conn.tryForms("end of an account", isNotAllowed, form{"DELETE", remove}, form{"slot", empty})
		})
	})
}

// Accepts tries a password with one request, and opens no session. A wrong one counts towards a lockout,
// so its verdict stands for a while. written says whether the BMC has just accepted a write of it, which makes it a new question.
func (a Accounts) Accepts(ctx context.Context, account *Account, name, password string, written bool) (accepted bool, err error) {
	err = a.conn.do(ctx, func(*gofish.APIClient) error {
		id := idOf(ctx, "login", name, password, written)
		if _, waiting := a.conn.backoff.waiting(id); waiting {
			return nil
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.conn.target.String()+pathOf(account.uri), nil)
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
		case accepted:
			return nil
		case response.StatusCode == http.StatusUnauthorized:
			_ = a.conn.backoff.fail(id, Error{}, afterWrongPassword)
			return nil
		default:
			return schemas.ConstructError(response.StatusCode, nil)
		}
	})
	return accepted, err
}
