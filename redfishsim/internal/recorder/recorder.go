// Package recorder reads a real BMC into a capture. It sends only GETs, one at a
// time, to one address, and trusts nothing that comes back.
package recorder

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/capture"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/glob"
)

// The defaults of [Options].
const (
	DefaultRate    = 5
	DefaultLimit   = 20_000
	DefaultTimeout = time.Minute
)

const (
	// maxPages ends a collection whose pages never do.
	maxPages = 1000
	// maxFailures is how many requests in a row may get no reply before the BMC is taken to be gone.
	maxFailures = 5
	// maxRefusals is how many requests in a row may get 401. More could lock the account.
	maxRefusals = 2
)

// Options say what to record.
type Options struct {
	// URL is the BMC's address. Without a scheme it is HTTPS.
	URL                string
	Username, Password string
	TLS                *tls.Config
	// Rate is the most requests a second, Limit the most URIs, and Timeout the longest that one request may take.
	Rate    float64
	Limit   int
	Timeout time.Duration
	// Skip has patterns of paths to leave out, in which * is any run of characters.
	Skip []string
	// Anonymize replaces serial numbers, UUIDs, host names and addresses.
	Anonymize bool
	// Progress, unless nil, is told how many URIs have been read and how many are known.
	Progress func(read, known int)
}

// Summary is what a recording did.
type Summary struct {
	// Replies were written; Errors of them are errors that the BMC gave.
	Replies, Errors int
	// Secrets counts the values that were removed.
	Secrets int
	// LeftOut says why links were not followed or replies not kept.
	LeftOut []error
}

// reply is one answer of the BMC.
type reply struct {
	// uri is a path with its escapes, and the query of a later page.
	uri       string
	status    int
	mediaType string
	body      []byte
	// isJSON is set if body is compact JSON.
	isJSON bool
}

// target is a URI that waits to be read.
type target struct {
	uri  string
	page int
	// guessed marks a URI that nothing links to, for which an error is no news.
	guessed bool
}

// Recorder holds one recording.
type Recorder struct {
	options Options
	folder  string
	client  *client

	queue   []target
	seen    map[string]bool
	replies []*reply
	size    int
	summary Summary
	// overLimit is set once a link has been passed over for [Options.Limit].
	overLimit bool
	// accepted is set once the credentials have opened a resource.
	accepted           bool
	failures, refusals int
}

// New checks the options and the folder, which must be empty or absent. It sends nothing.
func New(options Options, folder string) (*Recorder, error) {
	switch {
	case !(options.Rate > 0):
		return nil, errors.New("the rate must be above 0 requests a second")
	case options.Limit < 1 || options.Limit > capture.MaxFiles:
		return nil, fmt.Errorf("the limit must be from 1 to %d URIs", capture.MaxFiles)
	case options.Timeout <= 0:
		return nil, errors.New("the timeout must be above 0")
	}
	client, err := newClient(options)
	if err = cmp.Or(err, checkEmpty(folder)); err != nil {
		return nil, err
	}
	return &Recorder{options: options, folder: folder, client: client, seen: map[string]bool{}}, nil
}

// Run reads the BMC and writes the capture. If it has to stop early, it still
// writes what it has, and returns why.
func (r *Recorder) Run(ctx context.Context) (Summary, error) {
	defer r.client.close()
	err := r.crawl(ctx)
	if r.accepted || err == nil {
		// Secrets are known only once every registry has been read, so nothing reaches the disk before.
		r.summary.Secrets = removeSecrets(r.replies, r.options)
		if r.options.Anonymize {
			r.anonymize()
		}
		err = errors.Join(err, r.write())
	}
	return r.summary, err
}

const rootURI = document.Root + "/"

func (r *Recorder) crawl(ctx context.Context) error {
	r.enqueue(target{uri: rootURI})
	for read := 0; read < len(r.queue); { // The queue grows as it is read.
		if err := r.visit(ctx, r.queue[read]); err != nil {
			return err
		}
		if read++; r.options.Progress != nil {
			r.options.Progress(read, len(r.queue))
		}
	}
	if r.overLimit {
		return fmt.Errorf("the BMC has more than the limit of %d URIs: raise it, or skip some", r.options.Limit)
	}
	return nil
}

func (r *Recorder) enqueue(t target) {
	key := document.Key(t.uri)
	path, _, _ := strings.Cut(key, "?")
	skips := func(pattern string) bool { return glob.Match(document.Key(pattern), path) }
	switch {
	case r.seen[key] || t.uri != rootURI && slices.ContainsFunc(r.options.Skip, skips):
	case len(r.queue) == r.options.Limit:
		r.overLimit = true
	case t.page >= maxPages:
		r.leaveOut(t.uri, fmt.Errorf("its collection has more than %d pages", maxPages))
	default:
		r.seen[key], r.queue = true, append(r.queue, t)
	}
}

func (r *Recorder) leaveOut(uri string, why error) {
	const mostReasons, longest = 1000, 200
	if len(r.summary.LeftOut) < mostReasons {
		r.summary.LeftOut = append(r.summary.LeftOut, fmt.Errorf("%.*s: %w", longest, uri, why))
	}
}

// visit reads one URI. An error ends the crawl.
func (r *Recorder) visit(ctx context.Context, t target) error {
	got, err := r.client.get(ctx, t.uri)
	_, unusable := errors.AsType[unusableError](err)
	if r.failures++; err == nil || unusable {
		r.failures = 0
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted with %d URIs read", len(r.replies))
	case err != nil && (t.uri == rootURI || r.failures == maxFailures):
		return fmt.Errorf("GET %s: %w", t.uri, err)
	case err != nil:
		r.leaveOut(t.uri, err)
		return nil
	}
	if err := r.judge(got); err != nil {
		return err
	}
	if t.guessed && got.status != http.StatusOK {
		return nil
	}
	if r.size += len(got.body) + errorHeadRoom; r.size > capture.MaxBytes {
		return fmt.Errorf("the replies pass the limit of %d MiB at %s: skip some", capture.MaxBytes>>20, t.uri)
	}
	r.replies = append(r.replies, got)
	if got.status == http.StatusOK {
		r.follow(got, t)
	}
	return nil
}

// judge reports whether a reply shows that there is no point in going on.
func (r *Recorder) judge(got *reply) error {
	if r.refusals++; got.status != http.StatusUnauthorized {
		r.refusals = 0
	}
	switch {
	case r.refusals > 0 && !r.accepted:
		return fmt.Errorf("GET %s got 401: the BMC refuses the user name or the password", got.uri)
	case r.refusals > maxRefusals:
		return fmt.Errorf("GET %s got 401, as did the %d before: stopping, so as not to lock the account", got.uri, maxRefusals)
	case got.uri == rootURI && got.status != http.StatusOK:
		return fmt.Errorf("GET %s got %d: there is no Redfish service at this address", got.uri, got.status)
	case got.uri == rootURI && !isServiceRoot(got):
		return fmt.Errorf("the reply to GET %s is not a Redfish service root", got.uri)
	}
	r.accepted = r.accepted || got.uri != rootURI && got.status == http.StatusOK
	return nil
}
