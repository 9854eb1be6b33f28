package recorder_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/internal/recorder"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

const (
	root     = document.Root
	password = "Tr0ub4dor"
)

// fakeBMC serves a root that links to each of its handlers.
type fakeBMC struct {
	*httptest.Server
	mu       sync.Mutex // guards requests
	requests []string
}

type handlers map[string]http.HandlerFunc

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ok(body string) http.HandlerFunc { return reply(http.StatusOK, body) }

func links(uris ...string) string {
	for i, uri := range uris {
		uris[i] = fmt.Sprintf(`{"@odata.id": %q}`, uri)
	}
	return "[" + strings.Join(uris, ",") + "]"
}

func startFake(t *testing.T, routes handlers, more ...string) *fakeBMC {
	b := &fakeBMC{}
	for name := range routes {
		more = append(more, root+"/"+name)
	}
	top := `{"@odata.id": "/redfish/v1/", "Systems": {"@odata.id": "/redfish/v1/Systems"}, "Oem": ` + links(more...) + `}`
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		b.requests = append(b.requests, r.Method+" "+r.URL.RequestURI())
		b.mu.Unlock()
		name, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, root+"/"), "/")
		switch _, given, _ := r.BasicAuth(); {
		case r.URL.Path == root+"/":
			ok(top)(w, r)
		case given != password:
			w.WriteHeader(http.StatusUnauthorized)
		case routes[name] != nil:
			routes[name](w, r)
		case name == "Systems":
			ok(`{"Members": []}`)(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(b.Close)
	return b
}

func (b *fakeBMC) seen() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]string{}, b.requests...)
}

func optionsFor(url string) recorder.Options {
	return recorder.Options{URL: url, Username: "admin", Password: password, Rate: 1e6, Limit: 5000, Timeout: sim.Patience}
}

// recording is the outcome of a run.
type recording struct {
	recorder.Summary
	Err    error
	folder string
}

func record(ctx context.Context, t *testing.T, options recorder.Options) recording {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "capture")
	r, err := recorder.New(options, folder)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	summary, err := r.Run(ctx)
	return recording{summary, err, folder}
}

// text returns the names and the contents of all files in and beside the capture.
func (r recording) text(g Gomega) string {
	var all strings.Builder
	files := os.DirFS(filepath.Dir(r.folder))
	g.Expect(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			g.Expect(name).To(HavePrefix("capture/"))
			var content []byte
			content, err = fs.ReadFile(files, name)
			fmt.Fprintf(&all, "%s\n%s\n", name, content)
		}
		return err
	})).To(Succeed())
	return all.String()
}

func (r recording) serve(t *testing.T) sim.Client {
	return sim.StartWith(t, redfishsim.Options{PlainHTTP: true}, redfishsim.Spec{Mockup: r.folder})
}

func leftOut(uri, why string) OmegaMatcher {
	return ContainElement(MatchError(And(ContainSubstring(uri), ContainSubstring(why))))
}

func TestErrorsAndOtherFilesAreServedAgain(t *testing.T) {
	g, busy := NewWithT(t), true
	b := startFake(t, handlers{
		"Drive":  reply(http.StatusConflict, `{"error": {"code": "Acme.1.0.Odd"}}`),
		"Wedged": reply(http.StatusGatewayTimeout, "<html>\n\nslow</html>"),
		"Broken": ok(`{"a": 1,}`),
		"Moved": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, root+"/Zipped", http.StatusPermanentRedirect)
		},
		"Zipped": func(w http.ResponseWriter, _ *http.Request) {
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			_, _ = io.WriteString(zipped, `{"Id": "zipped"}`)
		},
		"Busy": func(w http.ResponseWriter, r *http.Request) {
			if w.Header().Set("Retry-After", "0"); busy {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			busy = false
			_, _ = io.WriteString(w, `{}`)
		},
		"Bios": func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/SD") {
				ok(`{"Id": "SD"}`)(w, r)
			} else {
				ok(`{"Attributes": {}, "@Redfish.Settings": {}}`)(w, r)
			}
		},
	})

	r := record(t.Context(), t, optionsFor(b.URL))

	g.Expect(r.Err).NotTo(HaveOccurred())
	g.Expect(b.seen()).To(HaveEach(HavePrefix("GET ")))
	c := r.serve(t)
	g.Expect(c.Get(root + "/Drive")).To(And(sim.Answer(409), HaveField("Raw", `{"error":{"code":"Acme.1.0.Odd"}}`)))
	g.Expect(c.Get(root + "/Wedged")).To(And(sim.Answer(504), HaveField("Raw", "<html>\n\nslow</html>")))
	g.Expect(c.Get(root + "/Broken")).To(And(sim.Answer(200), HaveField("Raw", `{"a": 1,}`)))
	g.Expect(c.Get(root + "/odata")).To(sim.Answer(404))
	g.Expect(c.Get(root + "/Busy")).To(sim.Answer(200))
	g.Expect(c.Get(root + "/Moved").Text("Id")).To(Equal("zipped"))
	g.Expect(c.Get(root + "/Bios/SD").Text("Id")).To(Equal("SD"))
}

func TestNothingLeadsToAnotherAddressOrOutOfTheFolder(t *testing.T) {
	g, other := NewWithT(t), startFake(t, nil)
	t.Setenv("HTTP_PROXY", other.URL)
	host := strings.TrimPrefix(other.URL, "http://")
	b := startFake(t, handlers{
		"Away": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL+"/x", http.StatusFound) },
		"Loop": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) },
		"Acts": ok(`{"Actions": {"#A.B": {"target": "/redfish/v1/Acts/B"}}, "ServerSentEventUri": "/redfish/v1/SSE"}`),
	}, other.URL+"/a", "//"+host+"/b", "@"+host+"/c", "http://user:hush@"+host+"/d",
		"/../escaped", root+"/%2e%2e/%2e%2e/%2e%2e/escaped", root+"/a%2F..%2F..%2F..%2F..%2Fescaped", root+"/index.json",
		root+"/"+strings.Repeat("n", 300))

	r := record(t.Context(), t, optionsFor(b.URL))

	g.Expect(r.Err).NotTo(HaveOccurred())
	g.Expect(other.seen()).To(BeEmpty())
	g.Expect(b.seen()).NotTo(ContainElement(MatchRegexp(`escaped|Acts/B|SSE`)))
	g.Expect(r.text(g)).NotTo(ContainSubstring("hush"))
	g.Expect(r.LeftOut).To(And(
		leftOut("/Away", "redirects to another address"), leftOut("/Loop", "more than 5 times"),
		leftOut("/a", "on another address"), leftOut("/b", "on another address"), Not(leftOut("hush", "")),
		leftOut("/../escaped", "cannot be that of a folder"), leftOut("/index.json", "cannot be that of a folder"),
	))
}

func TestEndlessRepliesEnd(t *testing.T) {
	g := NewWithT(t)
	b := startFake(t, handlers{
		"Flood": func(w http.ResponseWriter, _ *http.Request) {
			for chunk := make([]byte, 1<<20); ; {
				if _, err := w.Write(chunk); err != nil {
					return
				}
			}
		},
		"Stream": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		},
		"Binary": ok("\x00\x01"),
		"Self":   ok(`{"Members": [], "Members@odata.nextLink": "/redfish/v1/Self"}`),
		"Pages": func(w http.ResponseWriter, r *http.Request) {
			skip, _ := strconv.Atoi(r.URL.Query().Get("$skip"))
			fmt.Fprintf(w, `{"Members": [], "Members@odata.nextLink": "/redfish/v1/Pages?$skip=%d"}`, skip+1)
		},
		"Deep": func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"In": %s}`, links(r.URL.Path+"/in")) },
	})

	r := record(t.Context(), t, optionsFor(b.URL))

	g.Expect(r.Err).NotTo(HaveOccurred())
	g.Expect(r.LeftOut).To(And(
		HaveLen(5), leftOut("/Flood", "over the limit of 64 MiB"), leftOut("/Stream", "stream of events"),
		leftOut("/Binary", "binary"), leftOut("$skip=1000", "more than 1000 pages"), leftOut("/Deep/in/in", "folder"),
	))
}

func TestARunThatStopsEarlyKeepsWhatItHas(t *testing.T) {
	wide := handlers{"Wide": func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"In": %s}`, links(r.URL.Path+"/a", r.URL.Path+"/b"))
	}}
	t.Run("at the limit", func(t *testing.T) {
		g, b := NewWithT(t), startFake(t, wide)
		options := optionsFor(b.URL)
		options.Limit = 20

		r := record(t.Context(), t, options)

		g.Expect(r.Err).To(MatchError(ContainSubstring("more than the limit of 20 URIs")))
		g.Expect(b.seen()).To(HaveLen(20))
		g.Expect(r.serve(t).Get(root + "/Wide/a")).To(sim.Answer(200))
	})
	t.Run("when interrupted", func(t *testing.T) {
		g, options := NewWithT(t), optionsFor(startFake(t, wide).URL)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		options.Progress = func(read, _ int) {
			if read == 3 {
				interrupt()
			}
		}

		g.Expect(record(ctx, t, options)).To(And(HaveField("Err", MatchError("interrupted with 3 URIs read")), HaveField("Replies", 3)))
	})
}

func TestABMCThatTurnsAwayIsLeftAlone(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"so as not to lock the account": reply(http.StatusUnauthorized, ""),
		"GET /redfish/v1/Later/4":       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		var later []string
		for i := range 9 {
			later = append(later, root+"/Later/"+strconv.Itoa(i))
		}
		g, b := NewWithT(t), startFake(t, handlers{"Later": answer}, later...)

		g.Expect(record(t.Context(), t, optionsFor(b.URL))).To(And(HaveField("Err", MatchError(ContainSubstring(want))),
			HaveField("Replies", BeNumerically(">=", 2))))
		g.Expect(b.seen()).NotTo(ContainElement(HaveSuffix("/Later/5")))
	}
}

func TestAReplyThatNeverComesTimesOut(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	options := optionsFor(silent.URL)
	options.Timeout = time.Millisecond

	NewWithT(t).Expect(record(t.Context(), t, options).Err).To(MatchError(ContainSubstring("no whole reply within 1ms")))
}

func TestTheRateIsALimit(t *testing.T) {
	g, b := NewWithT(t), startFake(t, nil)
	options := optionsFor(b.URL)
	options.Rate = 50
	begin := time.Now()

	g.Expect(record(t.Context(), t, options).Err).NotTo(HaveOccurred())

	g.Expect(b.seen()).To(HaveLen(5))
	g.Expect(time.Since(begin)).To(BeNumerically(">=", 4*time.Second/50))
}

func TestSkippedPathsAreNotRead(t *testing.T) {
	g, b := NewWithT(t), startFake(t, handlers{"Log": ok(`{"Members": ` + links(root+"/Log/Entries/1") + `}`)})
	options := optionsFor(b.URL)
	options.Skip = []string{"*/entries/*"}

	g.Expect(record(t.Context(), t, options).Err).NotTo(HaveOccurred())

	g.Expect(b.seen()).To(And(ContainElement("GET "+root+"/Log"), Not(ContainElement(ContainSubstring("Entries")))))
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	g, b := NewWithT(t), startFake(t, handlers{"A": ok(`{}`)})
	options := optionsFor(b.URL)
	options.Password = "wrong-one"

	r := record(t.Context(), t, options)

	g.Expect(r.Err).To(MatchError(And(ContainSubstring("refuses the user name or the password"), Not(ContainSubstring("wrong-one")))))
	g.Expect(b.seen()).To(HaveExactElements("GET "+root+"/", "GET "+root+"/Systems"))
	g.Expect(r.folder).NotTo(BeAnExistingFile())
}

func TestBadOptionsAreRefused(t *testing.T) {
	full := filepath.Dir(sim.WriteFile(t, t.TempDir(), "file", ""))
	for want, change := range map[string]func(*recorder.Options) string{
		"must not hold a user name": func(o *recorder.Options) string { o.URL = "https://a:hush@127.0.0.1"; return "" },
		"must be like https://":     func(o *recorder.Options) string { o.URL = "ftp://127.0.0.1"; return "" },
		"no path but /redfish/v1":   func(o *recorder.Options) string { o.URL += root + "/Systems"; return "" },
		"rate must be above 0":      func(o *recorder.Options) string { o.Rate = 0; return "" },
		"limit must be from 1":      func(o *recorder.Options) string { o.Limit = 0; return "" },
		"is not empty":              func(*recorder.Options) string { return full },
	} {
		options := optionsFor("127.0.0.1")
		folder := change(&options)
		NewWithT(t).Expect(recorder.New(options, folder)).Error().To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("hush")))))
	}
}
