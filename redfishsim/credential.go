package redfishsim

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/service"
)

// Credential is a secret that passed between a sender and a BMC. The journal never holds one.
type Credential struct {
	BMC, Sender string
	Use         CredentialUse
	Secret      string
	// Time is when it first did so.
	Time time.Time
}

// CredentialUse says what a secret was for.
type CredentialUse string

// The uses.
const (
	// TokenIssued is the token of a session that the BMC opened.
	TokenIssued CredentialUse = "issued"
	// Presented is a password or token that the sender logged in with, or gave to an account.
	Presented CredentialUse = "presented"
	// Configured is a secret in any other write, such as a directory's password.
	Configured CredentialUse = "configured"
	// SetByHand is a password that [BMC.SetPassword] gave to an account. It has no sender.
	SetByHand CredentialUse = "set by hand"
)

// credentialLog holds each credential once.
type credentialLog struct {
	mu   sync.Mutex // guards every field
	list []Credential
	seen map[Credential]bool // without their times
}

// Credentials returns the secrets seen so far, oldest first, if [Options.KeepCredentials] is set. The list must not be changed.
func (f *Fleet) Credentials() []Credential {
	f.credentials.mu.Lock()
	defer f.credentials.mu.Unlock()
	return slices.Clip(f.credentials.list)
}

func (x *exchange) keepCredentials(request *service.Request) {
	if !x.conn.bmc.fleet.options.KeepCredentials {
		return
	}
	_, password, _ := (&http.Request{Header: request.Header}).BasicAuth()
	x.keepCredential(password, Presented)
	x.keepCredential(request.Header.Get("X-Auth-Token"), Presented)
	for _, secret := range x.conn.bmc.service.Secrets(request) {
		if secret == request.Body["Password"] && (request.Op == journal.Login || request.Op == journal.WriteAccount) {
			x.keepCredential(secret, Presented)
		} else {
			x.keepCredential(secret, Configured)
		}
	}
}

func (x *exchange) keepCredential(secret string, use CredentialUse) {
	x.conn.bmc.fleet.keepCredential(Credential{BMC: x.entry.BMC, Sender: x.entry.Sender, Use: use, Secret: secret, Time: x.entry.Time})
}

func (f *Fleet) keepCredential(credential Credential) {
	if credential.Secret == "" || !f.options.KeepCredentials {
		return
	}
	log, timeless := &f.credentials, credential
	timeless.Time = time.Time{}
	log.mu.Lock()
	defer log.mu.Unlock()
	if log.seen[timeless] {
		return
	}
	if log.seen == nil {
		log.seen = map[Credential]bool{}
	}
	log.seen[timeless] = true
	log.list = append(log.list, credential)
}
