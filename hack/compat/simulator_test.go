package compat_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

// simulator is a running `redfishsim serve`.
type simulator struct {
	*WithT
	t *testing.T
	// control is the URL of the control API, and bmc that of the first BMC.
	control, bmc string
	inventory    tree
}

func serve(t *testing.T, v version, args ...string) simulator {
	t.Helper()
	g, printed, inventory := NewWithT(t), gbytes.NewBuffer(), filepath.Join(t.TempDir(), "inventory.json")
	command := v.command("redfishsim", append([]string{"serve", "--http", "--listen=127.0.0.1:0", "--control=127.0.0.1:0", "--inventory", inventory}, args...)...)
	command.Stdout, command.Stderr = printed, printed
	g.Expect(command.Start()).To(Succeed())
	go func() {
		_ = command.Wait() // it is killed, or what it printed is shown below
		printed.Close()
	}()
	t.Cleanup(func() { _ = command.Process.Kill() })
	g.Eventually(printed, patience).Should(gbytes.Say("Serving"), "%s", command)

	urls := regexp.MustCompile(`http://[\d.:]+`).FindAllString(string(printed.Contents()), -1)
	text, err := os.ReadFile(inventory)
	g.Expect(err).NotTo(HaveOccurred())
	return simulator{WithT: g, t: t, bmc: urls[0], control: urls[len(urls)-1], inventory: parse(t, text)}
}

// send returns the status and the body of the reply.
func (s simulator) send(method, url, body string) map[string]tree {
	s.t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	s.Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(url, s.bmc+"/") {
		request.SetBasicAuth("admin", "password")
	}
	reply, err := http.DefaultClient.Do(request)
	s.Expect(err).NotTo(HaveOccurred())
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	s.Expect(err).NotTo(HaveOccurred())
	answer := map[string]tree{"status": reply.StatusCode}
	if strings.Contains(reply.Header.Get("Content-Type"), "json") {
		answer["body"] = parse(s.t, text)
	}
	return answer
}

// crawl returns every resource of the first BMC that a link leads to, by path.
func (s simulator) crawl() map[string]tree {
	resources := map[string]tree{}
	var follow func(value tree)
	follow = func(value tree) {
		for key, member := range members(value) {
			link, _ := member.(string)
			if path, _, _ := strings.Cut(link, "#"); key == "@odata.id" && path != "" && resources[path] == nil {
				resources[path] = s.send(http.MethodGet, s.bmc+path, "")
				member = resources[path]
			}
			follow(member)
		}
	}
	follow(map[string]tree{"@odata.id": "/redfish/v1/"})
	s.Expect(len(resources)).To(BeNumerically(">", 20))
	return resources
}

// The built-in profiles are given both by name, and as files that a user may have copied.
func TestReleasedProfilesServeWhatTheyDid(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		profiles := append(old.examples(t, `(?m)^extends:`), old.glob(t, "scenarios/*/*.profile.yaml")...)
		for _, path := range old.glob(t, "redfishsim/profile/data/vendors/*.yaml") {
			profiles = append(profiles, path, strings.TrimSuffix(filepath.Base(path), ".yaml"))
		}
		for _, profile := range profiles {
			served := func(v version) tree { return serve(t, v, "--profile", profile).crawl() }
			expectNone(t, "profile "+filepath.Base(profile), lost(served(old), served(now), `DateTime|@odata.etag|\w*@odata.count`))
		}
		for line := range strings.Lines(string(old.run(t, "redfishsim", "quirks"))) {
			if quirk := regexp.MustCompile(`^[a-z][a-z0-9-]+`).FindString(line); quirk != "" {
				NewWithT(t).Expect(string(now.run(t, "redfishsim", "quirks"))).To(MatchRegexp(`(?m)^%s\s`, quirk))
			}
		}
	})
}

// controlScript calls every route of the control API that gives one reply, and returns the replies.
func controlScript(s simulator) tree {
	replies := []tree{map[string]tree{"name": "inventory", "body": s.inventory}}
	for _, call := range []struct{ method, url, body string }{
		{"GET", s.control + "/v1/bmcs", ""},
		{"GET", s.control + "/v1/faults", ""},
		{"POST", s.control + "/v1/bmcs", `{"name": "more", "count": 2, "profile": "hpe", "systems": 2, "quirks": "power-on-conflict"}`},
		{"POST", s.control + "/v1/bmcs", `{"name": "spare"}`},
		{"GET", s.control + "/v1/bmcs/more-1", ""},
		{"DELETE", s.control + "/v1/bmcs/more-1", ""},
		{"GET", s.control + "/v1/bmcs/more-1", ""},
		{"GET", s.control + "/v1/bmcs/spare/state", ""},
		{"PATCH", s.control + "/v1/bmcs/rack-0/systems/0", `{"do": "powerOn", "bios": {"AssetTag": "a"}}`},
		{"POST", s.control + "/v1/faults", `{"name": "once", "request": {"op": "Power"}, "when": {"power": "On"}, "status": 409, "times": 1}`},
		{"POST", s.control + "/v1/faults", `{"unknown": 1}`},
		{"POST", s.bmc + "/redfish/v1/Systems/System.Embedded.1/Actions/ComputerSystem.Reset", `{"ResetType": "ForceOff"}`},
		{"POST", s.bmc + "/redfish/v1/Systems/System.Embedded.1/Actions/ComputerSystem.Reset", `{"ResetType": "ForceOff"}`},
		{"POST", s.bmc + "/redfish/v1/SessionService/Sessions", `{"UserName": "admin", "Password": "password"}`},
		{"GET", s.control + "/v1/bmcs/rack-0/state", ""},
		{"DELETE", s.control + "/v1/faults/once", ""},
		{"GET", s.control + "/v1/faults", ""},
		{"GET", s.control + "/v1/journal?op=Power&bmc=rack-0", ""},
		{"POST", s.control + "/v1/bmcs/spare/restart", ""},
		{"POST", s.control + "/v1/reset", ""},
		{"GET", s.control + "/v1/certificate", ""},
		{"GET", s.control + "/metrics", ""},
		{"GET", s.control + "/openapi.yaml", ""},
	} {
		reply := s.send(call.method, call.url, call.body)
		reply["name"] = call.method + " " + strings.TrimPrefix(strings.TrimPrefix(call.url, s.control), s.bmc)
		replies = append(replies, reply)
	}
	return replies
}

func TestAReleasedFleetFileAndTheControlAPIWorkAsTheyDid(t *testing.T) {
	eachRelease(t, func(t *testing.T, old, now version) {
		const description = "redfishsim/control/openapi.yaml"
		expectNone(t, description, narrowed(parse(t, old.read(t, description)), parse(t, now.read(t, description))))

		fleet := old.examples(t, `(?s)^fleet:.*name: rack.*name: spare.*\nfaults:`)[0]
		replies := func(v version) tree { return controlScript(serve(t, v, "--fleet", fleet)) }
		expectNone(t, "control API", lost(replies(old), replies(now), `url|time|opened|CreatedTime|error`))
	})
}
